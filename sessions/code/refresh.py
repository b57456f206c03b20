#!/usr/bin/env python3
"""Compile each file in this folder, and make the result the input of the session of the same name.

Run it after changing a file here. It needs the compilers that `.ci/install-llvm 19 22` installs.
"""

import re
import subprocess
from pathlib import Path

HERE = Path(__file__).resolve().parent


def run(*command: str, given: str = "") -> str:
    return subprocess.run(command, input=given, stdout=subprocess.PIPE, text=True, check=True, cwd=HERE).stdout


def machine_ir(source: Path) -> str:
    target = ["-target", "amdgcn-amd-amdhsa", "-mcpu=gfx90a", "-nogpulib"]
    ir = run("clang-22", "-O2", *target, "-fno-ident", "-S", "-emit-llvm", source.name, "-o", "-")
    # clang gives each kernel a twin that can be called, which would show every branch twice.
    ir = re.sub(r"^define (?=[^\n]*@__clang_ocl_kern_imp_)(dso_local |protected )*", "define internal ", ir, flags=re.M)
    ir = run("opt-22", "-S", "-passes=globaldce", given=ir)
    return run("llc-22", "-stop-before=si-pre-emit-peephole", "-simplify-mir", "-o", "-", given=ir)


def main() -> None:
    for source in sorted(HERE.glob("*.cl")):
        session = HERE.parent / f"{source.stem}.yaml"
        head, marker, _ = session.read_text().partition("  text: |2\n")
        lines = machine_ir(source).splitlines()
        session.write_text(head + marker + "".join(f"    {line}".rstrip() + "\n" for line in lines))


if __name__ == "__main__":
    main()

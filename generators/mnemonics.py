"""Write src/target/tables/mnemonics: each mnemonic that LLVM prints, and what it does to control.

    .ci/install-llvm --dev 22 && python3 generators/mnemonics.py [TARGET...]

The format is described in src/target/control.rs.
"""

from __future__ import annotations

import re
import subprocess
import sys
import tempfile
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

from opcodes import HERE, INSTALLER, RELEASES, build_probe, run

Flags = frozenset[str]


@dataclass(frozen=True)
class Variant:
    """One way to decode and print a target's instructions."""

    triple: str
    processor: str = ""
    features: str = ""
    syntax: int = 0


@dataclass(frozen=True)
class Target:
    variants: list[Variant]
    # A kind for each pattern of mnemonics whose flags mislead. LLVM sets flags for its own passes, so they are often
    # missing on an opcode that only the assembler uses, and they do not say whether a call has a condition.
    corrections: dict[str, str] = field(default_factory=dict)
    # For a syntax in which the first word is no mnemonic: the words that transfer control.
    keywords: str = ""


RISCV = "+m,+a,+d,+c,+v,+b,+zbc,+zbkb,+zk,+zks,+zfh,+zfa,+zicond,+zicbom,+zicboz,+zihintpause"
PPC_CONDITIONAL = r"b(c|t|f|dn?z[tf]?|eq|ne|lt|le|gt|ge|un|nu)(lr|ctr)?l?a?[+-]?"
TARGETS = {
    "aarch64": Target(
        [Variant("aarch64", features="+all"), Variant("arm64-apple-macos", features="+all", syntax=1)],
        {r"bc?\.(al|nv)": "jump", r"e?ret(a[ab]\w*)?|drps": "leave"},
    ),
    "amdgpu": Target(
        [Variant("amdgcn", processor) for processor in ("gfx803", "gfx950", "gfx1030", "gfx1100", "gfx1250")],
        {r"s_cbranch_\w+": "conditional", r"s_(setpc_b64|set_pc_i64)": "indirect"},
    ),
    "arm": Target(
        [Variant("armv8.6a", "cortex-a710"), Variant("thumbv8.6a", "cortex-a710"), Variant("thumbv8.1m.main", "cortex-m85")],
        # What writes to pc is known by its operands.
        {r"mov|subs|pop|ldm|ldr|add|smc": "plain", r"bxaut|udf(\.w)?": "leave"},
    ),
    "avr": Target([Variant("avr", "atxmega128a1u")], {r"cpse|sb[ir][cs]": "skip"}),
    "bpf": Target([Variant("bpf", "v4")], keywords=r"\b(may_goto|goto[lx]?|exit|callx?)\b"),
    "hexagon": Target(
        [Variant("hexagon", "hexagonv73")],
        # The end of a hardware loop is a mark on a packet, and no opcode.
        {"endloop0": "conditional", "endloop1": "conditional", "endloop01": "conditional", "jumprh": "indirect"},
        keywords=r"\b(jump\w*|call\w*|dealloc_return)\b",
    ),
    "loongarch": Target(
        [Variant("loongarch64", features="+d,+lasx,+lbt,+lvz")],
        {"jr|jiscr[01]": "indirect", "ret|ertn": "leave", "jirl": "call", r"la\.tls\.desc": "plain"},
    ),
    "m68k": Target([Variant("m68k", "M68060")], {r"bsr\.[bwl]": "call"}),
    "mips": Target(
        [Variant("mips64", "mips64r5", "+msa,+dspr2"), Variant("mips64", "mips64r6"), Variant("mips", "mips32r2", "+micromips")],
        {
            r"cmpi?|slti?u?|nal": "plain",
            r"b(ge|gt|le|lt)u?l?|b(gez|ltz)al[ls]?": "conditional",
            r"jal|jalrc?\.hb|balc?|jialc": "call",
            r"jrc?16": "indirect",
        },
    ),
    "msp430": Target([Variant("msp430")]),
    # LLVM has neither an assembler nor a decoder for PTX, so the probe cannot run.
    "nvptx": Target([], {"bra": "jump", "brx": "indirect", "call": "call", "ret": "leave", "exit": "leave", "trap": "leave"}),
    "powerpc": Target([Variant("powerpc64le", "future"), Variant("powerpc", "e500")], {PPC_CONDITIONAL: "conditional"}),
    "riscv": Target(
        [Variant("riscv64", features=RISCV), Variant("riscv32", features=RISCV)],
        {r"(c\.)?jr": "indirect", r"ret|(qc\.)?cm\.popretz?": "leave", r"(c\.)?jalr?": "call", "ebreak": "plain"},
    ),
    "sparc": Target(
        [Variant("sparcv9", "niagara4")],
        {r"(f|c[wx]?)?ba(,a)?(,p[nt])?": "jump", r"(f|c[wx]?)?bn(,a)?(,p[nt])?|ta": "plain", "jmpl": "call"},
    ),
    "systemz": Target([Variant("s390x", "z17")], {r"nopr?|jg?nop|tabort": "plain"}),
    "ve": Target([Variant("ve", features="+vpu")], {r"brat\..*": "jump", r"bat\..*": "indirect", r"br?af\..*": "plain"}),
    "wasm": Target(
        [Variant("wasm32", "bleeding-edge")],
        {"if": "conditional", "else": "jump", "br_table": "indirect", "end_function": "leave"},
    ),
    "x86": Target(
        [Variant(triple, syntax=syntax) for triple in ("x86_64", "i686") for syntax in (0, 1)],
        {r"rep|repne|lock|notrack|rex64|(addr|data)(16|32)|[c-gs]s|xacquire|xrelease": "prefix", "jmpabs": "jump"},
    ),
    "xtensa": Target(
        [Variant("xtensa", "esp32")],
        {r"b(n?all|any|none|b[cs]i?)|loop(nez|gtz)?": "conditional", r"break(\.n)?": "plain"},
    ),
}


def kind_of(opcodes: set[Flags]) -> str:
    """What a mnemonic does, from the flags of each opcode that is printed so. One that always goes away decides."""

    def some(*present: str, without: str = "") -> bool:
        return any(flags >= set(present) and without not in flags for flags in opcodes)

    if some("branch", "barrier", without="call"):
        return "indirect" if some("indirect") else "jump"
    if some("call", without="return"):
        return "call"
    if some("return", "barrier") or some("trap"):
        return "leave"
    if some("branch") or some("return"):
        return "conditional"
    return "leave" if some("barrier") else "plain"


def spellings(probe: Path, target: Target) -> dict[str, set[Flags]]:
    """The flags of each opcode that is printed with each mnemonic."""
    found: dict[str, set[Flags]] = defaultdict(set)
    for variant in target.variants:
        command = [str(probe), variant.triple, variant.processor, variant.features, str(variant.syntax)]
        printed = subprocess.run(command, capture_output=True, check=True).stdout.decode(errors="replace")
        for line in printed.split("\n")[:-1]:
            _opcode, flags, sample = line.split("\t", 2)
            mnemonic = re.search(target.keywords or r"^[a-zA-Z][!-~]*(?=\s|$)", sample)
            if mnemonic:
                found[mnemonic[0].lower()].add(frozenset(flags.split()))
    for pattern in target.corrections:
        if re.fullmatch(r"\w+", pattern):
            found.setdefault(pattern, set())
    return found


def table(probe: Path, target: Target) -> str:
    lines = []
    for mnemonic, opcodes in spellings(probe, target).items():
        corrected = (kind for pattern, kind in target.corrections.items() if re.fullmatch(pattern, mnemonic))
        words = [next(corrected, kind_of(opcodes))]
        words += [flag for flag in ("delayed", "predicable") if any(flag in flags for flags in opcodes)]
        lines.append(f"{mnemonic} {' '.join(words)}\n")
    return "".join(sorted(lines))


def main() -> None:
    tools = Path(run(INSTALLER, "--dev", "--where", str(RELEASES[-1])).strip())
    with tempfile.TemporaryDirectory() as scratch:
        probe = Path(scratch) / "mnemonics"
        build_probe(tools, probe, ["--ldflags", "--libs"])
        for name in sys.argv[1:] or TARGETS:
            (HERE.parent / "src/target/tables/mnemonics" / f"{name}.txt").write_text(table(probe, TARGETS[name]))


if __name__ == "__main__":
    main()

"""Write ../tables/costs.txt by asking each installed `opt` what typical instructions cost.

    .ci/install-llvm all && python3 generators/costs.py

The format is described in ../costs.rs, and the names of the shapes in src/passes/simplifycfg/shape.rs.
"""

from __future__ import annotations

import re
import subprocess
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import groupby, product
from pathlib import Path

HERE = Path(__file__).resolve().parent
INSTALLER = HERE.parent / ".ci" / "install-llvm"
RELEASES = range(9, 23)
X86, ARM, GPU = "x86_64-unknown-linux-gnu", "aarch64-unknown-linux-gnu", "amdgcn-amd-amdhsa"
# Name, triple and processor. The x86 levels are named by processors that every release knows.
COLUMNS = [("none", "", ""), ("x86-64", X86, "x86-64"), ("x86-64-v2", X86, "nehalem"), ("x86-64-v3", X86, "haswell"),
           ("x86-64-v4", X86, "skylake-avx512"), ("aarch64", ARM, ""), ("amdgcn", GPU, ""),
           *((cpu, GPU, cpu) for cpu in ("gfx900", "gfx90a", "gfx1030", "gfx1100"))]

INTEGERS = ["i1", "i8", "i16", "i32", "i64", "i128"]
FLOATS = ["half", "float", "double"]
INTEGER_VECTORS = ["<2 x i16>", "<2 x i32>", "<2 x i64>", "<4 x i32>", "<8 x i16>", "<16 x i8>", "<8 x i32>", "<4 x i64>"]
FLOAT_VECTORS = ["<2 x half>", "<2 x float>", "<4 x float>", "<2 x double>", "<8 x float>"]
POINTERS = ["ptr", *(f"ptr{space}" for space in (1, 3, 4, 5))]
ALL = [*INTEGERS, *FLOATS, *INTEGER_VECTORS, *FLOAT_VECTORS, *POINTERS]

# A shape's name, its parameters' types, and its code, in which the line with no name, or else %r, is priced.
Shape = tuple[str, list[str], list[str]]


def lanes(kind: str) -> tuple[int, str]:
    found = re.fullmatch(r"<(\d+) x (\w+)>", kind)
    return (int(found[1]), found[2]) if found else (0, kind)


def like(kind: str, element: str) -> str:
    return f"<{lanes(kind)[0]} x {element}>" if lanes(kind)[0] else element


def bits(kind: str) -> int:
    return {"half": 16, "float": 32, "double": 64}.get(lanes(kind)[1]) or int(lanes(kind)[1][1:])


def constant(kind: str, value: object) -> str:
    count, element = lanes(kind)
    return "<" + ", ".join([f"{element} {value}"] * count) + ">" if count else str(value)


def arithmetic() -> Iterator[Shape]:
    for kind in INTEGERS + INTEGER_VECTORS:
        for op in "add sub and or xor mul shl lshr ashr udiv sdiv urem srem".split():
            yield f"{op} {kind}", [kind, kind], [f"{op} {kind} %0, %1"]
            for form, value in [("pow2", 4), ("const", 7)] * (kind != "i1" and op not in "add sub and or xor"):
                yield f"{op} {kind} {form}", [kind], [f"{op} {kind} %0, {constant(kind, value)}"]
    for kind in FLOATS + FLOAT_VECTORS:
        yield f"fneg {kind}", [kind], [f"fneg {kind} %0"]
        for op in "fadd fsub fmul fdiv frem".split():
            yield f"{op} {kind}", [kind, kind], [f"{op} {kind} %0, %1"]
        yield f"fdiv {kind} reciprocal", [kind], [f"fdiv {kind} {constant(kind, 1.0)}, %0"]
        yield f"fmul {kind} fused", [kind, kind], [f"%r = fmul contract {kind} %0, %1", f"%u = fadd contract {kind} %r, %1"]
        for predicate in "oeq one olt ole ogt oge ord uno ueq une ult ule ugt uge".split():
            yield f"fcmp {predicate} {kind}", [kind, kind], [f"fcmp {predicate} {kind} %0, %1"]
    for kind, predicate in product(INTEGERS + INTEGER_VECTORS + POINTERS, "eq ne slt sle sgt sge ult ule ugt uge".split()):
        yield f"icmp {predicate} {kind}", [kind, kind], [f"icmp {predicate} {kind} %0, %1"]


def moves() -> Iterator[Shape]:
    for kind in [*ALL, "{ i64, i64 }"]:
        name = "aggregate" if kind[0] == "{" else kind
        yield f"select {name}", ["i1", kind, kind], [f"select i1 %0, {kind} %1, {kind} %2"]
        yield f"load {name}", [f"{kind}*"], [f"load {kind}, ADDRESS({kind}) %0, align 16"]
        if lanes(kind)[0]:
            mask, element = like(kind, "i1"), lanes(kind)[1]
            yield f"select {name} lanes", [mask, kind, kind], [f"select {mask} %0, {kind} %1, {kind} %2"]
            for form, index in [("first", "0"), ("const", "1"), ("any", "%1")]:
                yield f"extractelement {kind} {form}", [kind, "i32"], [f"extractelement {kind} %0, i32 {index}"]
                yield f"insertelement {kind} {form}", [kind, "i32", element], [f"insertelement {kind} %0, {element} %2, i32 {index}"]
    yield "extractvalue", ["{ i64, i64 }"], ["extractvalue { i64, i64 } %0, 1"]
    yield "insertvalue", ["{ i64, i64 }", "i64"], ["insertvalue { i64, i64 } %0, i64 %1, 1"]
    yield "freeze", ["i32"], ["freeze i32 %0"]
    for pointer, (offset, value) in product(POINTERS, [("none", 0), ("small", 1), ("large", 1 << 18)]):
        for form, stride in [("none", 0), ("1", 1), ("scaled", 4), ("other", 24)]:
            array = f"[4 x [{stride or 1} x i8]]"
            indices = f"i64 {value}, i64 {'%1' if stride else 0}"
            yield f"address {pointer} offset={offset} index={form}", [f"{array}*{pointer[3:]}", "i64"], [
                f"getelementptr {array}, ADDRESS({array}){pointer[3:]} %0, {indices}"]


def casts() -> Iterator[Shape]:
    numbers = INTEGERS + FLOATS + INTEGER_VECTORS + FLOAT_VECTORS
    for source, target in product(numbers, numbers):
        floats = tuple(lanes(kind)[1] in FLOATS for kind in (source, target))
        ops = ["bitcast"] * (bits(source) * (lanes(source)[0] or 1) == bits(target) * (lanes(target)[0] or 1))
        if lanes(source)[0] == lanes(target)[0]:
            wider = bits(target) > bits(source)
            ops += {(False, False): ["zext", "sext"] if wider else ["trunc"], (True, True): ["fpext" if wider else "fptrunc"],
                    (False, True): ["sitofp", "uitofp"], (True, False): ["fptosi", "fptoui"]}[floats] * (source != target)
        for op in ops:
            # AArch64 folds an extension into its users if it can, and so into none at all.
            user = [f"%u = xor {target} %r, %r"] * (op in ("zext", "sext"))
            yield f"{op} {source} {target}", [source], [f"{op} {source} %0 to {target}", *user]
            if op in ("zext", "sext") and not lanes(source)[0]:
                load = f"%l = load {source}, ADDRESS({source}) %0"
                yield f"{op} {source} {target} loaded", [f"{source}*"], [load, f"{op} {source} %l to {target}", *user]
                yield f"{op} {source} {target} shifted", [source], [f"{op} {source} %0 to {target}", f"%u = shl {target} %r, 1"]
    for pointer in POINTERS:
        yield f"bitcast {pointer} {pointer}", [pointer], [f"bitcast {pointer} %0 to {pointer}"]
        for kind in ("i32", "i64"):
            yield f"ptrtoint {pointer} {kind}", [pointer], [f"ptrtoint {pointer} %0 to {kind}"]
            yield f"inttoptr {kind} {pointer}", [kind], [f"inttoptr {kind} %0 to {pointer}"]
        for other in set(POINTERS) - {pointer}:
            yield f"addrspacecast {pointer} {other}", [pointer], [f"addrspacecast {pointer} %0 to {other}"]


def intrinsics() -> Iterator[Shape]:
    def call(name: str, kind: str, arguments: list[str], form: str = "", result: str = "") -> Shape:
        count, element = lanes(kind)
        suffix = (f"v{count}" if count else "") + ("f" if element in FLOATS else "i") + str(bits(kind))
        listed = ", ".join(argument if " " in argument and argument[0] == "i" else f"{kind} {argument}" for argument in arguments)
        return f"llvm.{name} {kind}{form}", [kind] * 3, [f"call {result or kind} @llvm.{name}.{suffix}({listed})"]

    arity = {1: "ctpop bitreverse bswap", 2: "smax smin umax umin uadd.sat usub.sat sadd.sat ssub.sat", 3: "fshl fshr"}
    for kind in INTEGERS[1:] + INTEGER_VECTORS:
        for count, names in arity.items():
            yield from (call(name, kind, ["%0", "%1", "%2"][:count]) for name in names.split() if (name, bits(kind)) != ("bswap", 8))
        for name, flag in product(["ctlz", "cttz", "abs"], ["false", "true"]):
            yield call(name, kind, ["%0", f"i1 {flag}"], f" {flag}")
        for name in ("fshl", "fshr"):
            yield call(name, kind, ["%0", "%1", constant(kind, 3)], " const")
            yield call(name, kind, ["%0", "%0", "%2"], " rotate")
            yield call(name, kind, ["%0", "%0", constant(kind, 3)], " rotate const")
        for name in "uadd sadd usub ssub umul smul".split():
            yield call(f"{name}.with.overflow", kind, ["%0", "%1"], result=f"{{ {kind}, {like(kind, 'i1')} }}")
    arity = {1: "fabs sqrt floor ceil trunc rint nearbyint round canonicalize sin cos exp exp2 log log2 log10",
             2: "minnum maxnum minimum maximum copysign pow", 3: "fma fmuladd"}
    for kind, (count, names) in product(FLOATS + FLOAT_VECTORS, arity.items()):
        yield from (call(name, kind, ["%0", "%1", "%2"][:count]) for name in names.split())


def function(number: int, shape: Shape, release: int) -> tuple[str, str]:
    """Its definition, and the declaration that it needs."""
    def pointer(pointee: str, space: str) -> str:
        place = f" addrspace({space})" if space else ""
        return f"ptr{place}" if release >= 15 else f"{pointee}{place}*"

    def spell(text: str) -> str:
        text = re.sub(r"\bptr(\d?)\b", lambda found: f"POINTER{found[1]}", text)
        text = re.sub(r"ADDRESS\((.*?)\)(\d?)", lambda found: pointer(found[1], found[2]), text)
        return re.sub(r"POINTER(\d?)", lambda found: pointer("i8", found[1]), text)

    _, kinds, code = shape
    kinds = [re.sub(r"^(.*)\*(\d?)$", r"ADDRESS(\1)\2", kind) for kind in kinds]
    lines = [line if line[0] == "%" else f"%r = {line}" for line in code]
    called = re.fullmatch(r"call (.*@[\w.]+)\((.*)\)", code[-1])
    types = called and ", ".join(re.findall(r"(?:^|, )(<\d+ x \w+>|\w+) (?:<.*?>|[^,]*)", called[2]))
    body = "".join(f"  {line}\n" for line in lines)
    return spell(f"define void @f{number}({', '.join(kinds)}) {{\n{body}  ret void\n}}\n"), f"declare {called[1]}({types})\n" if called else ""


def exists(name: str, release: int) -> bool:
    newcomers = {"freeze": 10, "llvm.abs": 12, "llvm.smax": 12, "llvm.smin": 12, "llvm.umax": 12, "llvm.umin": 12}
    return release >= newcomers.get(name.split()[0], 0)


def ask(release: int, shapes: list[Shape]) -> list[dict[int, str]]:
    """For each column, the cost of each shape by its number."""
    folder = Path(subprocess.run([INSTALLER, "--where", str(release)], capture_output=True, text=True, check=True).stdout.strip())
    parts = [function(number, shape, release) for number, shape in enumerate(shapes) if exists(shape[0], release)]
    module = "".join(sorted({declaration for _, declaration in parts})) + "".join(definition for definition, _ in parts)
    # Up to 10 the two costs are one, and 11 cannot print the other.
    flags = ["-cost-kind=size-latency" if release >= 12 else "-cost-kind=code-size"]
    flags += ["-passes=print<cost-model>", "-disable-output"] if release >= 14 else ["-analyze", "-cost-model"]
    flags += ["-enable-new-pm=0"] * (release == 13)
    columns = []
    for _, triple, cpu in COLUMNS:
        header = ""
        if triple:
            empty = subprocess.run([folder / "llc", f"-mtriple={triple}", "-stop-before=early-tailduplication", "-o", "-"],
                                   input="define void @f() { ret void }", capture_output=True, text=True, check=True).stdout
            header = "".join(f"{line.strip()}\n" for line in empty.splitlines() if line.strip().startswith("target "))
        done = subprocess.run([folder / "opt", *flags, *[f"-mcpu={cpu}"] * bool(cpu)], input=header + module,
                              capture_output=True, text=True, check=False)
        if done.returncode:
            raise SystemExit(f"opt {release} {triple} {cpu}: {done.stderr[-2000:]}")
        report = "" if "not a recognized processor" in done.stderr else done.stdout + done.stderr
        rows = (re.match(r"(\d+)'.*?of (\d+) for instruction: +%r =", part, re.S) for part in report.split("function 'f")[1:])
        columns.append({int(row[1]): row[2] for row in rows if row})
    return columns


def history(costs: list[str]) -> str:
    runs = [(cost, next(group)[0]) for cost, group in groupby(zip(RELEASES, costs, strict=True), key=lambda pair: pair[1])]
    return ",".join(cost if first == RELEASES[0] else f"{first}:{cost}" for cost, first in runs)


def main() -> None:
    shapes = sorted([*arithmetic(), *moves(), *casts(), *intrinsics()])
    with ThreadPoolExecutor(2) as pool:
        answers = list(pool.map(lambda release: ask(release, shapes), RELEASES))
    lines = ["# Written by generators/costs.py. Do not edit.", "\t".join(["columns", *(name for name, _, _ in COLUMNS)])]
    for number, (name, _, _) in enumerate(shapes):
        cells = [history([columns[at].get(number, "-") for columns in answers]) for at in range(len(COLUMNS))]
        lines.append("\t".join([name, *("=" if cell == before else cell for cell, before in zip(cells, ["", *cells]))]))
    (HERE.parent / "src/target/tables" / "costs.txt").write_text("\n".join(lines) + "\n")


if __name__ == "__main__":
    main()

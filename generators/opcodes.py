"""Write the opcode tables in ../tables from installed LLVM releases.

    .ci/install-llvm --dev all && python3 generators/opcodes.py

The format is described in ../table.rs.
"""

from __future__ import annotations

import re
import subprocess
import tempfile
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
INSTALLER = HERE.parent / ".ci" / "install-llvm"
RELEASES = range(11, 23)
FIRST_WITH_CMOV_MODEL = 19
TRIPLES = {"amdgpu": "amdgcn-amd-amdhsa", "x86-64": "x86_64-unknown-linux-gnu", "aarch64": "aarch64-unknown-linux-gnu"}


@dataclass(frozen=True)
class Facts:
    flags: str
    latencies: tuple[str, ...]
    condition: str = ""


@dataclass
class Answer:
    """What one release says about one target."""

    version: str
    processors: list[str]
    opcodes: dict[str, Facts]
    fields: list[str]


def run(*command: str | Path, text: str = "") -> str:
    done = subprocess.run(command, input=text, capture_output=True, text=True, check=False)
    if done.returncode:
        raise SystemExit(f"{command[0]} failed ({done.returncode}):\n{done.stderr[:4000]}")
    return done.stdout or done.stderr


def build_probe(tools: Path, probe: Path, linking: list[str]) -> None:
    """Compiles the source file that is named as `probe` is. `linking` goes to llvm-config."""

    def config(*options: str) -> list[str]:
        return run(tools / "llvm-config", *options).split()

    libraries = [library for library in config(*linking) if not re.search("z3|xml2", library)]
    # Without --no-relax, older linkers turn a `push` that newer assemblers mark as relaxable into a jump.
    run("g++", *config("--cxxflags"), "-std=c++17", "-w", "-include", "limits", HERE / f"{probe.name}.cpp",
        "-o", probe, *libraries, f"-Wl,-rpath,{config('--libdir')[0]}", "-Wl,--allow-shlib-undefined,--no-relax")


def mnemonic_rows(opcodes: dict[str, Facts], spellings: dict[str, list[str]]) -> dict[str, Facts]:
    """A row for each mnemonic, priced on each processor as the opcode that it encodes there."""
    meanings: dict[str, dict[int, str]] = {}
    for own_encoding in (False, True):
        for opcode, by_processor in spellings.items():
            for at, spelling in enumerate(by_processor):
                if spelling.startswith("=") == own_encoding and re.fullmatch(r"=?[a-z]\w+", spelling):
                    mnemonic = re.sub(r"^=|(_e32|_e64|_dpp|_sdwa)+$", "", spelling)
                    # The shortest name is the plain opcode, not a terminator or return made of it.
                    known = meanings.setdefault(mnemonic, {}).setdefault(at, opcode)
                    if not own_encoding and ("_dpp" in opcode, len(opcode)) < ("_dpp" in known, len(known)):
                        meanings[mnemonic][at] = opcode
    rows = {}
    for mnemonic, by_processor in meanings.items():
        usual = next(iter(by_processor.values()))
        for variant in ("", "/narrow"):
            if facts := opcodes.get(usual + variant):
                cycles = (opcodes.get(by_processor.get(at, usual) + variant, facts).latencies[at]
                          for at in range(len(facts.latencies)))
                rows[mnemonic + variant] = Facts(facts.flags, tuple(cycles), facts.condition)
    return rows


def mir_fields(tools: Path, triple: str) -> list[str]:
    """The YAML keys that this release prints for any function: they tell which release wrote a file."""
    mir = run(tools / "llc", f"-mtriple={triple}", "-stop-after=finalize-isel", "-o", "-",
              text="define void @f() { ret void }")
    return sorted(set(re.findall(r"^(?:  )?(\w+):", mir[mir.index("\nname:"):mir.index("\nbody:")], re.M)))


def ask(release: int) -> dict[str, Answer]:
    tools = Path(run(INSTALLER, "--dev", "--where", str(release)).strip())
    answers = {}
    with tempfile.TemporaryDirectory() as folder:
        probe = Path(folder) / "opcodes"
        # Linked statically, because the shared library hides the AMDGPU members that the probe calls.
        build_probe(tools, probe, ["--link-static", "--ldflags", "--libs", "--system-libs", "amdgpu", "x86", "aarch64"])
        for target, triple in TRIPLES.items():
            processors = []
            if target == "amdgpu" or target == "x86-64" and release >= FIRST_WITH_CMOV_MODEL:
                listing = run(tools / "llc", f"-mtriple={triple}", "-mcpu=help")
                processors = sorted(set(re.findall(r"^ +(\S+) +- Select the \1 processor", listing, re.M)))
            execz_pass = "si-pre-emit-peephole" if release >= 13 else "si-remove-short-exec-branches"
            opcodes, spellings = {}, {}
            for line in run(probe, triple, execz_pass, *processors).splitlines():
                name, flags, cycles, mnemonics, condition = line.split("\t")
                opcodes[name] = Facts(flags.strip(), tuple(cycles.split()), condition)
                spellings[name] = mnemonics.split(",")[:-1]
            version = run(tools / "llvm-config", "--version").strip()
            opcodes |= mnemonic_rows(opcodes, spellings)
            answers[target] = Answer(version, processors, opcodes, mir_fields(tools, triple))
    return answers


def name_lines(rows: list[str]) -> list[str]:
    """The common rows, then the rare: image operations, and names that carry a processor generation."""
    is_rare = re.compile(r"^IMAGE_|^[A-Z]\w*_(gfx\d\w*|vi|si|ci)[_ /]").search
    common = [row for row in rows if not is_rare(row)]
    return [f"opcodes\t{sum(len(row) + 1 for row in common)}", *common, *filter(is_rare, rows)]


def table(answers: dict[int, Answer]) -> str:
    lines = ["# Written by generators/opcodes.py. Do not edit."]
    facts: dict[str, int] = {}
    cells: dict[str, dict[int, int]] = {}
    for release, answer in answers.items():
        # Processors that price every opcode alike share a column.
        columns: dict[tuple[str, ...], int] = {}
        distinct = list(dict.fromkeys(row.latencies for row in answer.opcodes.values()))
        column_of = [columns.setdefault(column, len(columns)) for column in zip(*distinct)]
        kept = [column_of.index(column) for column in range(len(columns))]
        processors = " ".join(f"{name}={column}" for name, column in zip(answer.processors, column_of))
        lines.append(f"release\t{release}\t{answer.version}\t{processors}\t{' '.join(answer.fields)}")
        for name, row in answer.opcodes.items():
            text = f"facts\t{row.flags}\t{' '.join(row.latencies[at] for at in kept)}\t{row.condition}"
            cells.setdefault(name, {})[release] = facts.setdefault(text, len(facts))
    histories: dict[str, int] = {}
    opcodes = []
    for name in sorted(cells):
        history = "history\t" + " ".join(str(cells[name].get(release, "-")) for release in answers)
        opcodes.append(f"{name} {histories.setdefault(history, len(histories))}")
    return "\n".join([*lines, *facts, *histories, *name_lines(opcodes), ""])


def main() -> None:
    with ProcessPoolExecutor() as pool:
        answers = dict(zip(RELEASES, pool.map(ask, RELEASES)))
    for target in TRIPLES:
        text = table({release: answer[target] for release, answer in answers.items()})
        (HERE.parent / "src/target/tables" / f"{target}.txt").write_text(text)


if __name__ == "__main__":
    main()

"""Write the register class tables in ../tables from installed LLVM releases.

    .ci/install-llvm --dev all && python3 generators/registers.py

The format is described in ../registers.rs.
"""

from __future__ import annotations

import tempfile
from collections import defaultdict
from collections.abc import Iterable
from concurrent.futures import ProcessPoolExecutor
from itertools import groupby
from pathlib import Path

from opcodes import HERE, INSTALLER, TRIPLES, build_probe, run

RELEASES = range(16, 23)


def runs(numbers: Iterable[int]) -> str:
    groups = ([number for _, number in run] for _, run in groupby(enumerate(sorted(numbers)), lambda pair: pair[1] - pair[0]))
    return " ".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in groups)


def section(answer: str) -> list[str]:
    indices, classes, subclasses = [], [], []
    parts: dict[int, dict[int, set[int]]] = defaultdict(lambda: defaultdict(set))
    for kind, *fields in map(str.split, answer.splitlines()):
        if kind == "index":
            indices.append(":".join(fields))
        elif kind == "class":
            classes.append(fields[0])
            subclasses.append(set(map(int, fields[1:])))
        else:
            whole, index, part = map(int, fields)
            parts[whole][index].add(part)
    lines = []
    groups: dict[str, int] = {}
    for number, name in enumerate(classes):
        # A superclass of a part holds the subregister too, so only the smallest parts are written.
        by_part = defaultdict(list)
        for index, holders in sorted(parts[number].items()):
            for part in holders:
                if not any(other > part and other in subclasses[part] for other in holders):
                    by_part[part].append(index)
        listed = (f"{part}:{groups.setdefault(runs(group), len(groups))}" for part, group in sorted(by_part.items()))
        lines.append(f"class\t{name}\t{runs(subclasses[number])}\t{' '.join(listed)}")
    return [f"indices\t{' '.join(indices)}", *(f"group\t{group}" for group in groups), *lines]


def ask(release: int) -> dict[str, list[str]]:
    tools = Path(run(INSTALLER, "--dev", "--where", str(release)).strip())
    with tempfile.TemporaryDirectory() as folder:
        probe = Path(folder) / "registers"
        build_probe(tools, probe, ["--link-shared", "--ldflags", "--libs"])
        return {target: section(run(probe, triple)) for target, triple in TRIPLES.items()}


def main() -> None:
    with ProcessPoolExecutor() as pool:
        answers = dict(zip(RELEASES, pool.map(ask, RELEASES)))
    for target in TRIPLES:
        # Releases with the same classes share a section.
        sections = defaultdict(list)
        for release, answer in answers.items():
            sections["\n".join(answer[target])].append(str(release))
        text = "".join(f"releases\t{' '.join(releases)}\n{lines}\n" for lines, releases in sections.items())
        header = "# Written by generators/registers.py. Do not edit.\n"
        (HERE.parent / "src/target/tables" / f"{target}-registers.txt").write_text(header + text)


if __name__ == "__main__":
    main()

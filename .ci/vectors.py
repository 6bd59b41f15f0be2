"""Fail if a compiler has left a batch loop scalar: `vectors.py FOLDER`, for x86-64 object files.

A loop that is not vectorised gives the same answers, several times more slowly, so no test notices.
This reads the object code instead. The loops are inlined into functions whose names end in `_rows`,
and all the arithmetic of such a function should be in its SIMD level's widest registers.
"""

import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

WIDEST = {"baseline": "xmm", "avx2": "ymm", "avx512": "zmm"}
MODULES = ("loops", "long_loops", "rounding", "feet")
FUNCTION = re.compile(r"^\w+ <(\w+_rows)[\w.]*>:\n(.*?)\n$", re.MULTILINE | re.DOTALL)
ARITHMETIC = re.compile(r"\tv?(?:add|sub|mul|div|sqrt|fn?m(?:add|sub)\d+)([sp])d +(.*)")

# One ray against many boxes is set up once, before the loop, in this many instructions at most.
# The shortest loop of those functions has several times as many.
BOX_SET_UP = 12


def faults_of(path: Path, level: str) -> Iterator[str]:
    command = ["objdump", "--disassemble", "--no-show-raw-insn", path]
    listing = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    loops = FUNCTION.findall(listing + "\n")
    if not loops:
        yield "no loop was found"
    for name, code in loops:
        steps = ARITHMETIC.findall(code)
        wide = sum(kind == "p" and WIDEST[level] in operands for kind, operands in steps)
        if not wide or len(steps) - wide > (BOX_SET_UP if name.endswith("box_rows") else 0):
            yield f"{name} has only {wide} of its {len(steps)} operations in {WIDEST[level]}"


def main(folder: Path) -> None:
    objects = [path for path in sorted(folder.rglob("*.o")) if "predicates" not in path.parts]
    modules = [path for path in objects if path.stem in MODULES]
    if not modules:
        sys.exit(f"{folder} has no object file with vector loops.")
    faults = [
        f"{path.relative_to(folder)}: {fault}"
        for path in modules
        for fault in faults_of(path, path.parent.name if path.parent.name in WIDEST else "baseline")
    ]
    if faults:
        sys.exit("\n".join(["Vectorisation was lost:", *faults]))
    print(f"Every loop of {len(modules)} modules is vectorised.")


if __name__ == "__main__":
    main(Path(sys.argv[1]))

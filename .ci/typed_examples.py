"""Check the manual's examples, examples/ and typed_program.py with mypy and with pyright.

They see segfast as a user's project does: installed, or on PYTHONPATH. A line of typed_program.py
that ends in "# error" must be refused by both, and no other line may be. This needs the `types` and
`examples` extras. An example that imports a package that is not installed is named and left out.
"""

import ast
import json
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Iterator
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[1]
PROGRAM = ROOT / ".ci" / "typed_program.py"
sys.path.insert(0, str(ROOT / "tests"))

from support.manual import PAGES, examples  # noqa: E402

MYPY = """
[mypy]
strict = true
mypy_path = typings

# A page is a session at the prompt, which uses its names again and annotates no function.
[mypy-pages.*]
allow_redefinition = true
disallow_any_generics = false
disallow_incomplete_defs = false
disallow_untyped_defs = false
disallow_untyped_calls = false
"""
PYRIGHT = {"typeCheckingMode": "standard", "reportUnusedExpression": False}  # the prompt prints it
# Dask's client has no annotations, and pyright guesses them wrongly from its source.
DASK_STUB = "from typing import Any\n\ndef __getattr__(name: str) -> Any: ...\n"


class Complaint(NamedTuple):
    file: Path
    line: int
    text: str


def script_of(page: Path) -> str:
    """A page's examples, each on its own line number, without those that raise on purpose."""
    script = ""
    for example in examples(page).examples:
        if example.exc_msg is None:
            script += "\n" * (example.lineno - script.count("\n")) + example.source
    return script


def missing_packages(script: str) -> list[str]:
    names = set()
    for node in ast.walk(ast.parse(script)):
        if isinstance(node, ast.Import):
            names.update(alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module:
            names.add(node.module)
    return sorted(top for top in {name.partition(".")[0] for name in names} if not find_spec(top))


def write_project(folder: Path) -> dict[Path, Path]:
    """Fill the folder with scripts and settings, and return where each script came from."""
    origins = {}
    for source in *PAGES, *sorted((ROOT / "examples").glob("*.py")), PROGRAM:
        is_page = source.suffix == ".md"
        script = script_of(source) if is_page else source.read_text("utf-8")
        if source != PROGRAM and (missing := missing_packages(script)):
            print(f"Left out {source.relative_to(ROOT)}, which needs {', '.join(missing)}")
        elif script:
            name = source.stem.replace("-", "_") + ".py"
            copy = folder / ("pages" if is_page else "programs") / name
            copy.parent.mkdir(exist_ok=True)
            copy.with_name("__init__.py").touch()
            copy.write_text(script, "utf-8")
            origins[copy] = source
    (folder / "typings" / "dask").mkdir(parents=True)
    for name in "__init__.pyi", "distributed.pyi":
        (folder / "typings" / "dask" / name).write_text(DASK_STUB, "utf-8")
    (folder / "mypy.ini").write_text(MYPY, "utf-8")
    (folder / "pyrightconfig.json").write_text(json.dumps(PYRIGHT), "utf-8")
    return origins


def run(folder: Path, tool: str, *arguments: str) -> str:
    command = [sys.executable, "-m", tool, *arguments]
    paths = filter(None, os.environ.get("PYTHONPATH", "").split(os.pathsep))
    env = os.environ | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, paths))}
    done = subprocess.run(command, cwd=folder, env=env, capture_output=True, encoding="utf-8")
    if done.returncode not in (0, 1) or not done.stdout:  # 1 is for complaints
        sys.exit(f"{tool} failed:\n{done.stdout}{done.stderr}")
    return done.stdout


def mypy(folder: Path) -> Iterator[Complaint]:
    output = run(folder, "mypy", "pages", "programs")
    for file, line, text in re.findall(r"^(.+?):(\d+): error: (.*)", output, re.MULTILINE):
        yield Complaint(folder / file, int(line), text)


def pyright(folder: Path) -> Iterator[Complaint]:
    # With --outputjson, its launcher does not ask the network for a newer version.
    output = run(folder, "pyright", "--outputjson", "--pythonpath", sys.executable)
    for found in json.loads(output)["generalDiagnostics"]:
        yield Complaint(Path(found["file"]), found["range"]["start"]["line"] + 1, found["message"])


def surprises(complaints: Iterable[Complaint]) -> list[Complaint]:
    """The complaints that are not expected, and the expected ones that are missing."""
    lines = enumerate(PROGRAM.read_text("utf-8").splitlines(), 1)
    expected = {(PROGRAM, number) for number, line in lines if line.endswith("  # error")}
    found = list(complaints)
    unreported = sorted(expected - {complaint[:2] for complaint in found})
    return [
        *(complaint for complaint in found if complaint[:2] not in expected),
        *(Complaint(*place, "this mistake is not reported") for place in unreported),
    ]


def main() -> int:
    failed = False
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name).resolve()
        origins = write_project(folder)
        for checker in mypy, pyright:
            found = surprises(c._replace(file=origins.get(c.file, c.file)) for c in checker(folder))
            for file, line, text in found:
                print(f"{file}:{line}: {text}")
            print(f"{checker.__name__}: {len(found)} faults in {len(origins)} files")
            failed |= bool(found)
    return failed


if __name__ == "__main__":
    sys.exit(main())

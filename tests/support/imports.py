"""Who imports, cimports or includes whom, read from the text of Python and Cython sources."""

import os
import re
from pathlib import Path
from typing import NamedTuple

SUFFIXES = (".py", ".pyx", ".pxd", ".pxi")

# Short strings are matched, and kept, so that a # or a quote inside one starts nothing.
PROSE = re.compile(r'''""".*?"""|\'\'\'.*?\'\'\'|\#[^\n]*|((["'])(?:\\.|[^\\\n])*?\2)''', re.DOTALL)
FROM = re.compile(r"from\s+([\w.]+)\s+(c?import)\b(.*)")
PLAIN = re.compile(r"c?import\s+(.*)")
INCLUDE = re.compile(r"""include\s+["'](.*)["']""")
BY_NAME = re.compile(r"""(?:import_module|__import__)\(\s*f?["']([\w.]+)""")


class Import(NamedTuple):
    source: str  # a module's .py, .pyx and .pxd share its name; an included file keeps its suffix
    target: str
    deferred: bool = False  # for type checkers alone, or by name when first used
    cimports_all: bool = False
    suffix: str = ""  # of the source


def name_of(path, root):
    parts = Path(os.path.normpath(path)).relative_to(root).with_suffix("").parts
    name = ".".join(part for part in parts if part != "__init__")
    return f"{name}.pxi" if path.suffix == ".pxi" else name


def sources(root):
    return sorted(path for path in (root / "segfast").rglob("*") if path.suffix in SUFFIXES)


def statements(text):
    """Each statement on one line, and whether it is under `if TYPE_CHECKING:`."""
    text = PROSE.sub(lambda found: found[1] or "", text).replace("\\\n", " ")
    text = re.sub(r"import\s*\(([^)]*)\)", lambda m: "import " + " ".join(m[1].split()), text)
    guard = None  # the indentation of that `if`
    for line in filter(str.strip, text.splitlines()):
        depth = len(line) - len(line.lstrip())
        if guard is not None and depth <= guard:
            guard = None
        for statement in line.split(";"):
            yield statement.strip(), guard is not None
        if guard is None and re.fullmatch(r"if (typing\.)?TYPE_CHECKING:", line.strip()):
            guard = depth


def _names(listed):
    return [item.split()[0] for item in listed.split(",") if item.strip()]


def _absolute(module, path, root):
    tail = module.lstrip(".")
    if tail == module:
        return module
    package = path.parents[len(module) - len(tail) - 1].relative_to(root)
    return ".".join(filter(None, [*package.parts, tail]))


def _imports_of(path, root, modules):
    source = name_of(path, root)
    for statement, deferred in statements(path.read_text(encoding="utf-8")):
        if found := FROM.match(statement):
            module = _absolute(found[1], path, root)
            for name in _names(found[3]):
                target = f"{module}.{name}" if f"{module}.{name}" in modules else module
                yield Import(source, target, deferred, (found[2], name) == ("cimport", "*"))
        elif found := PLAIN.match(statement):
            yield from (Import(source, name, deferred) for name in _names(found[1]))
        elif found := INCLUDE.match(statement):
            beside = path.parent / found[1]
            yield Import(source, name_of(beside if beside.exists() else root / found[1], root))
        for name in BY_NAME.findall(statement):
            yield Import(source, name.rstrip("."), deferred=True)


def imports(root):
    """Those of the package in the folder `root`, of other packages too."""
    modules = {name_of(path, root) for path in sources(root)}
    return [
        found._replace(suffix=path.suffix)
        for path in sources(root)
        for found in _imports_of(path, root, modules)
    ]

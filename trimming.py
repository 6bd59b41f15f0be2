"""Edits that make Cython's C compile to less, where it has no switch. Only setup.py imports this.

An edit is a regular expression and its replacement. None changes a result or a message, and each is
safe with or without the others. So where another version of Cython writes other text, an edit finds
nothing and the wheel is merely larger. tests/packaging_/test_trimming.py then says which it is.
"""

import re
from pathlib import Path

Edit = tuple[str, str]

EXACT = Path("src/segfast/_exact/arithmetic/exact.pxd")

# The packages that handle Python's objects in calls which are timed in nanoseconds.
QUICK_PACKAGES = {"_calls", "_input", "locate"}


def outlining(names: str) -> Edit:
    """Stop the functions of these C names from being inlined. toolchain.py defines SF_NOINLINE."""
    return rf"^static CYTHON_INLINE(?=[^(\n]*\b(?:{names})\()", "static SF_NOINLINE"


# A traceback ends at the line of Python that made the call. Entries for compiled functions would
# need a cache of code objects in each module, and a line number at each test for an error.
NO_TRACEBACKS = [
    # Only at a function's exit. Within an `except` or a `with`, Cython counts on having an entry.
    (r'^  __Pyx_AddTraceback\(".*\n|^ +__Pyx_AddTraceback\("init .*\n', ""),
    # A `nogil` function took the GIL only to add its entry.
    (
        r"^  __pyx_gilstate_save = __Pyx_PyGILState_Ensure\(\);\n(  __pyx_r = -?\w+;\n)"
        r"  __Pyx_PyGILState_Release\(__pyx_gilstate_save\);\n",
        r"  (void)__pyx_gilstate_save;\n\1",
    ),
]

NO_SPARE_SET_UP = [
    # importlib sets `__file__` and the like before it runs a module.
    (r"^ +if \(unlikely\(__Pyx_copy_spec_to_module\(.*goto bad;\n", ""),
    # Python finds a module only if the file's name has its own version.
    (r"^ +if \(__Pyx_check_binary_version\(.*_error\)\n", ""),
]

# Each of these costs a call, of about a nanosecond.
SHORT_WITH_OBJECTS = [
    outlining(
        r"__Pyx_(?:PyLong_As_|GetItemInt_|PyObject_(?:Fast)?Call|PyObject_GetAttr|ParseKeywords)\w*"
    ),
    (r"^( *#define __Pyx_X?DECREF\(r\)) Py_X?DECREF\(r\)$", r"\1 Py_DecRef((PyObject *)(r))"),
]


def exact_formulas_outlined() -> Edit:
    """The formulas on big numbers are a series of calls, so inlining only makes them larger.

    Cython marks every function of a .pxd alike, so this goes by their C names. It leaves alone the
    arithmetic's own one-line functions, such as `diff`.
    """
    text = EXACT.read_text("utf-8") if EXACT.exists() else ""
    own = "|".join(re.findall(r"(?m)^cdef inline \w+ (\w+)", text))
    return outlining(rf"__pyx_f_\w+arithmetic_5exact_(?!(?:{own})\()\w+")


def edits_for(source: Path, tracebacks: bool) -> list[Edit]:
    return [
        exact_formulas_outlined(),
        *NO_SPARE_SET_UP,
        *([] if tracebacks else NO_TRACEBACKS),
        *([] if QUICK_PACKAGES & {*source.parts} else SHORT_WITH_OBJECTS),
    ]


def trim(c_file: Path, edits: list[Edit]) -> None:
    """Edit a file. One that has been edited already keeps its date."""
    before = after = c_file.read_text("utf-8")
    for pattern, replacement in edits:
        after = re.sub(pattern, replacement, after, flags=re.MULTILINE)
    if after != before:
        c_file.write_text(after, "utf-8")

"""No source calls a function whose last bit, or whose order of ties, depends on the system.

IEEE 754 fixes the results of the four operations and of the square root. It does not fix those of
the C library's other functions, of BLAS, or of NumPy's vectorised sorts that are not stable. The
pins notice such a call only if they happen to reach it, and only on a second system.
"""

import re
from fnmatch import fnmatch

import pytest

from support.imports import SUFFIXES, statements
from support.manual import ROOT

# These take angles from the caller, or give only pixels.
EXEMPT = ["camera.py", "_camera/*", "_light/lighting.py", "_svg/*", "_tiled/*"]
HARMLESS = {
    ("_planar/graph.pyx", "unstable sort"),  # a first guess, which an exact sort finishes
    ("_planar/locate/slabs.pyx", "unstable sort"),  # the same
    ("_volume/surface.py", "unstable sort"),  # it only brings equal keys together
}

_LIBM = (
    r"(?:hypot|dist|pow|power|float_power|cbrt|exp|exp2|expm1|log|log2|log10|log1p|logaddexp2?"
    r"|(?:a|arc)?(?:sin|cos|tan)h?|(?:a|arc)tan2|sincos|angle|erfc?|[lt]?gamma)[fl]?"
)
_BLAS = r"(?:dot|vdot|vecdot|inner|matmul|tensordot|einsum|linalg|cov|polyfit)"
_NUMPY = r"\b(?:np|numpy)\."
RULES = {
    "C library": rf"(?:\bc?math\.|{_NUMPY}){_LIBM}\b|\bc?math c?import .*\b{_LIBM}\b"
    rf"|\bnumpy import .*\b{_LIBM}\b|(?<![\w.])(?:__builtin_)?{_LIBM}\(|\"{_LIBM}\" ?\(",
    "BLAS": rf"{_NUMPY}{_BLAS}\b|\bnumpy import .*\b{_BLAS}\b|\.dot\(|\S @=? ",
    "power": r"[\w)\]] ?\*\*[\w(-]|[\w)\]] \*\*=? ",
    "unstable sort": r"\bargsort\((?!.*kind=\"stable\")|\bargpartition\(",
}
# A whole power of two is exact, and so is one integer to the power of another.
_EXACT_POWER = re.compile(r"(?<![\w.])(?:2\.0|\d+) ?\*\* ?-?\d+(?![\w.])")
_POINTER = re.compile(r"\b(?:char|int|float|double|void|[A-Z][a-z]\w*|\w+_t) \*\*")
_C_COMMENT = re.compile(r"/\*.*?\*/|//[^\n]*", re.DOTALL)


def broken_rules(text, suffix=".py"):
    if suffix == ".h":
        lines = _C_COMMENT.sub("", text).splitlines()
    else:
        lines = [line for line, _ in statements(text)]
    lines = [_POINTER.sub("", _EXACT_POWER.sub("1", line)) for line in lines]
    return {(name, line) for line in lines for name in RULES if re.search(RULES[name], line)}


def test_the_source_gives_the_same_bits_everywhere():
    package = ROOT / "src" / "segfast"
    paths = [path for path in package.rglob("*") if path.suffix in (*SUFFIXES, ".h")]
    found = [
        (name, rule, line)
        for path in paths
        for name in [path.relative_to(package).as_posix()]
        if not any(fnmatch(name, pattern) for pattern in EXEMPT)
        for rule, line in broken_rules(path.read_text(encoding="utf-8"), path.suffix)
        if (name, rule) not in HARMLESS
    ]
    assert len(paths) > 100 and found == []


@pytest.mark.parametrize(
    ("line", "rule"),
    [
        ("step = snap / np.hypot(*half.T)", "C library"),
        ("turn = map(math.atan2, ys, xs)", "C library"),
        ("from libc.math cimport (\n    fabs,\n    atan2,\n)", "C library"),
        ("from math import inf, log2", "C library"),
        ('double bearing "atan2"(double y, double x)', "C library"),
        ("size = pow(volume, third)", "C library"),
        ("length = np.linalg.norm(step)", "BLAS"),
        ("turned = points @ matrix", "BLAS"),
        ("along = step.dot(offset)", "BLAS"),
        ("length = (x * x + y * y) ** 0.5", "power"),
        ("area = side**2", "power"),
        ("root = 2.0**0.5", "power"),
        ("order = np.argsort(keys)", "unstable sort"),
        ('order = np.argsort(keys, kind="stable")', None),
        ("from libc.math cimport fabs, ldexp, sqrt  # not hypot(x, y)", None),
        ("bound = 2.0**-47 * 2**32 * dot(a, b)", None),
        ("cdef const double **given = call(*values, **named)", None),
        ("@cython.final", None),
    ],
)
def test_each_kind_of_call_is_found(line, rule):
    assert [name for name, _ in broken_rules(line)] == ([rule] if rule else [])


def test_a_header_is_read_as_c():
    assert broken_rules("#define length(x, y) hypot(x, y)", ".h")
    assert not broken_rules("/* not\n hypot(x, y) */ // nor pow(x, y)", ".h")

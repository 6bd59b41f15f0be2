"""Exact segment geometry for game tools, near the speed of the inexact formula.

Every decision is exact and every point is correctly rounded, for all finite doubles. The single
calls here need no NumPy; `batch`, `level`, `mesh`, `tiled` and the classes load it on first use.
"""

from segfast._core import machine as _machine

if _machine.interpreter is not __import__("sys"):
    raise ImportError(
        "segfast was loaded by an interpreter that has been finalised, and its compiled modules "
        "cannot start twice in one process. Restart the application."
    )

from segfast._calls import records as _records
from segfast._calls import single as _single
from segfast._calls.single import *  # noqa: F403

__version__ = "0.2.0"

if _machine.compiler.startswith("MSVC"):  # pip hides what the build has said of this
    __import__("warnings").warn(
        "segfast was built with MSVC, so it is exact but up to 40 times slower. For the quick "
        "build, install clang-cl ('winget install LLVM.LLVM') and then segfast again, with pip's "
        "--no-cache-dir and --force-reinstall.",
        RuntimeWarning,
        stacklevel=2,
    )

TYPE_CHECKING = False  # importing `typing` would cost more than the rest of this package


def build_info() -> "dict[str, Any]":
    """Tell how this copy of segfast was built, and which vector instructions it uses.

    Returns:
        A dict with the `version`, the `compiler`, the `simd` level in use, and the list
        `simd_available`. The levels are "baseline" (SSE2 or NEON), "avx2" and "avx512".

    Example:
        >>> import segfast
        >>> segfast.build_info()["simd_available"][0]
        'baseline'

    Notes:
        The import chooses the best level that the CPU has, unless the environment variable
        SEGFAST_SIMD names another. Naming one that is not available is a ValueError.
    """
    return {
        "version": __version__,
        "simd": _machine.simd,
        "simd_available": list(_machine.simd_available),
        "compiler": _machine.compiler,
    }


# The functions of single.pyx and the records of results.py are exported without being listed here.
# `__getattr__` loads the rest on first use, and the imports below show them to type checkers.
_CLASSES = {  # and the module of each
    **dict.fromkeys(("BoxIndex", "EdgeIndex", "MeshIndex", "Pairs", "SegmentIndex"), "index"),
    **dict.fromkeys(("Region", "Triangulation"), "region"),
    **dict.fromkeys(("Field", "Navigator", "Path"), "paths"),
}
_MODULES = ("batch", "camera", "level", "mesh", "script", "tiled")

if TYPE_CHECKING:
    from typing import Any

    from segfast import batch as batch
    from segfast import camera as camera
    from segfast import level as level
    from segfast import mesh as mesh
    from segfast import script as script
    from segfast import tiled as tiled
    from segfast._calls.codes import Contact as Contact
    from segfast._calls.codes import Containment as Containment
    from segfast._calls.codes import Location as Location
    from segfast._calls.records import Record as Record
    from segfast._calls.results import *  # noqa: F403
    from segfast._planar.locate.single import point_in_polygon as point_in_polygon
    from segfast._query.running import Queries
    from segfast.index import *  # noqa: F403
    from segfast.paths import *  # noqa: F403
    from segfast.region import *  # noqa: F403

    Index = Queries
else:

    def __getattr__(name: str) -> object:
        if name in _records.ENUMERATIONS:
            value = _records.enumeration(name)
        elif name == "point_in_polygon":
            value = __import__("segfast._planar.locate.single", fromlist=[name]).point_in_polygon
        elif name == "Record":  # these two bases are left out of `import *`
            value = _records.Record
        elif name == "Index":
            value = __import__("segfast._query.running", fromlist=[name]).Queries
        elif name in _CLASSES:
            value = getattr(__import__(f"segfast.{_CLASSES[name]}", fromlist=[name]), name)
        elif name in _MODULES:
            value = __import__(f"segfast.{name}", fromlist=["*"])
        elif name == "__all__":  # on first use too, since it loads the records
            classes = *_records.declared_records(), *_records.ENUMERATIONS, *_CLASSES
            value = sorted([*classes, *_single.__all__, "build_info", "point_in_polygon"])
        elif name[:1].isupper() and name in _records.declared_records():
            value = _records.declared_records()[name]
        else:
            raise AttributeError(f"module 'segfast' has no attribute {name!r}")
        globals()[name] = value
        return value

    def __dir__() -> list[str]:
        from importlib.util import find_spec

        # help() fetches every name that is listed here.
        missing = () if find_spec("numpy") else (*_CLASSES, "batch", "level", "mesh", "tiled")
        bases = ("Record",) if missing else ("Index", "Record")
        return sorted(
            {*__getattr__("__all__"), *_MODULES, *bases, "__version__"}.difference(missing)
        )

"""Exact segment geometry for game tools, near the speed of the inexact formula.

Every decision is exact and every point is correctly rounded, for all finite doubles. The single
calls here need no NumPy; `batch`, `level`, `mesh`, `tiled` and the indexes load it on first use.
"""

from segfast._core import machine as _machine

if _machine.interpreter is not __import__("sys"):
    raise ImportError(
        "segfast was loaded by an interpreter that has been finalised, and its compiled modules "
        "cannot start twice in one process. Restart the application."
    )

from segfast._calls import records as _records
from segfast._calls import single as _calls
from segfast._calls.records import (
    Approach,
    BoxHit,
    Closest,
    Hit,
    Intersection,
    MeshHit,
    MeshNearest,
    Move,
    Nearest,
    PlaneHit,
    TriangleHit,
)

__version__ = "0.1.0"

__all__ = [
    "Approach",
    "BoxHit",
    "BoxIndex",
    "Closest",
    "Contact",
    "Containment",
    "EdgeIndex",
    "Hit",
    "Intersection",
    "Location",
    "MeshHit",
    "MeshIndex",
    "MeshNearest",
    "Move",
    "Nearest",
    "Pairs",
    "PlaneHit",
    "SegmentIndex",
    "TriangleHit",
    "build_info",
    "classify_point",
    "closest_approach",
    "closest_point",
    "factors",
    "intersection",
    "intersection_point",
    "intersects",
    "on_segment",
    "orient",
    "point_in_polygon",
    "raycast_box",
    "raycast_capsule",
    "raycast_plane",
    "raycast_sphere",
    "raycast_triangle",
]

if _machine.compiler.startswith("MSVC"):  # pip hides what the build has said of this
    __import__("warnings").warn(
        "segfast was built with MSVC, so it is exact but up to 40 times slower. For the quick "
        "build, install clang-cl ('winget install LLVM.LLVM') and then segfast again, with pip's "
        "--no-cache-dir and --force-reinstall.",
        RuntimeWarning,
        stacklevel=2,
    )

TYPE_CHECKING = False  # importing `typing` would cost more than the rest of this package

orient = _calls.orient
classify_point = _calls.classify_point
on_segment = _calls.on_segment
factors = _calls.factors
intersects = _calls.intersects
intersection_point = _calls.intersection_point
intersection = _calls.intersection
closest_point = _calls.closest_point
closest_approach = _calls.closest_approach
raycast_box = _calls.raycast_box
raycast_sphere = _calls.raycast_sphere
raycast_plane = _calls.raycast_plane
raycast_triangle = _calls.raycast_triangle
raycast_capsule = _calls.raycast_capsule


def build_info() -> "dict[str, Any]":
    """The `version`, the `simd` level in use, the list `simd_available`, and the `compiler`."""
    return {
        "version": __version__,
        "simd": _machine.simd,
        "simd_available": list(_machine.simd_available),
        "compiler": _machine.compiler,
    }


_INDEXES = ("BoxIndex", "EdgeIndex", "MeshIndex", "Pairs", "SegmentIndex")
_MODULES = ("batch", "camera", "level", "mesh", "script", "tiled")

if TYPE_CHECKING:
    from typing import Any

    from segfast import batch as batch
    from segfast import camera as camera
    from segfast import level as level
    from segfast import mesh as mesh
    from segfast import script as script
    from segfast import tiled as tiled
    from segfast._calls.codes import Contact, Containment, Location
    from segfast._planar.locate.single import point_in_polygon
    from segfast.index import BoxIndex, EdgeIndex, MeshIndex, Pairs, SegmentIndex
else:

    def __getattr__(name: str) -> object:
        if name in ("Contact", "Containment", "Location"):
            value = _records.enumeration(name)
        elif name == "point_in_polygon":
            value = __import__("segfast._planar.locate.single", fromlist=[name]).point_in_polygon
        elif name in _INDEXES:
            value = getattr(__import__("segfast.index", fromlist=[name]), name)
        elif name in _MODULES:
            value = __import__(f"segfast.{name}", fromlist=["*"])
        else:
            raise AttributeError(f"module 'segfast' has no attribute {name!r}")
        globals()[name] = value
        return value

    def __dir__() -> list[str]:
        from importlib.util import find_spec

        # help() fetches every name that is listed here.
        missing = () if find_spec("numpy") else (*_INDEXES, "batch", "level", "mesh", "tiled")
        return sorted({*__all__, *_MODULES, "__version__"}.difference(missing))

"""Exact segment geometry for game tools, near the speed of the inexact formula.

Every decision is exact and every point is correctly rounded, for all finite doubles. The single
calls here need no NumPy; `batch`, `level` and `SegmentIndex` load it on first use.
"""

from segfast._kernels import machine as _machine
from segfast._scalar.records import Approach, Closest, Hit, Intersection, Nearest, PlaneHit

__version__ = "0.1.0"

__all__ = [
    "Approach",
    "Closest",
    "Contact",
    "Hit",
    "Intersection",
    "Location",
    "Nearest",
    "Pairs",
    "PlaneHit",
    "SegmentIndex",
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
    "raycast_box",
    "raycast_plane",
    "raycast_sphere",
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
if TYPE_CHECKING or _machine.simd == "baseline":
    from segfast._scalar import calls_baseline as _calls
else:
    from segfast._scalar import calls_avx2 as _calls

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


def build_info() -> "dict[str, Any]":
    """The `version`, the `simd` level in use, the list `simd_available`, and the `compiler`."""
    return {
        "version": __version__,
        "simd": _machine.simd,
        "simd_available": list(_machine.simd_available),
        "compiler": _machine.compiler,
    }


_MODULES = ("batch", "camera", "level", "script")

if TYPE_CHECKING:
    from typing import Any

    from segfast import batch as batch
    from segfast import camera as camera
    from segfast import level as level
    from segfast import script as script
    from segfast._scalar.codes import Contact, Location
    from segfast.index import Pairs, SegmentIndex
else:

    def __getattr__(name: str) -> object:
        if name in ("Contact", "Location"):
            value = _calls.enumeration(name)
        elif name in ("Pairs", "SegmentIndex"):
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
        missing = () if find_spec("numpy") else ("Pairs", "SegmentIndex", "batch", "level")
        return sorted({*__all__, *_MODULES, "__version__"}.difference(missing))

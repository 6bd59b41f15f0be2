"""Drift: how far pieces have strayed from the segments that they came from, tested exactly."""

from __future__ import annotations

import math

from segfast import batch
from segfast._input.arrays import Array, np
from segfast._planar.segments import largest

_SNAP_DRIFT = 4  # the promised limit, in units of `snap`


def allowed_drift(segments: Array, snap: float) -> float:
    """What `level.split` promises."""
    rounding = max(largest(segments) * 2.0**-40, 16 * math.ulp(0))
    return min(rounding + _SNAP_DRIFT * snap, 1.7e308)


def strays(pieces: Array, segments: Array, source: Array, allowed: float) -> Array:
    """The source of each end of a piece that is farther from that source than is allowed."""
    whole = segments.take(source, axis=0)[:, None]
    is_near = batch.on_segment(pieces, whole[:, :, 0], whole[:, :, 1], tol=allowed)
    return np.asarray(source[np.flatnonzero(~is_near) // 2])


def too_far(segment: int, allowed: float, snap: float) -> RuntimeError:
    advice = "smaller snap" if snap else "small snap"
    return RuntimeError(
        f"segment {segment} cannot be split without moving it more than {allowed}; try a {advice}"
    )


def check_drift(pieces: Array, segments: Array, source: Array, snap: float = 0.0) -> None:
    """Raise unless rounding and the snap alone have moved the pieces off their segments."""
    allowed = allowed_drift(segments, snap)
    if len(found := strays(pieces, segments, source, allowed)):
        raise too_far(found[0], allowed, snap)

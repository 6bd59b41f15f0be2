"""The state in a SegmentIndex's pickle. Every released format must go on loading.

Format 1 is (1, segments, layers, source, checksum): little-endian float64, uint32 and int64 bytes,
with None for no source, and the CRC-32 of those three in turn. An object of a subclass that has
attributes of its own adds a dict of them as a sixth item.
"""

from __future__ import annotations

import zlib
from types import MemberDescriptorType
from typing import Any

from segfast._input.arrays import Array, np
from segfast._input.segments import as_layers, as_segments

_FORMAT = 1


def _checksum(points: bytes, bits: bytes, lines: bytes | None) -> int:
    return zlib.crc32(lines or b"", zlib.crc32(bits, zlib.crc32(points)))


def packed(segments: Array, layers: Array, source: Array | None) -> tuple[Any, ...]:
    points, bits = segments.astype("<f8").tobytes(), layers.astype("<u4").tobytes()
    lines = None if source is None else source.astype("<i8").tobytes()
    return _FORMAT, points, bits, lines, _checksum(points, bits, lines)


def unpacked(state: Any) -> tuple[Array, Array, Array | None, dict[str, Any]]:
    """The segments, layers, source and attributes."""
    if isinstance(state, tuple) and state and state[0] != _FORMAT:
        raise ValueError(f"this SegmentIndex has format {state[0]!r}; upgrade segfast to open it")
    try:
        _, points, bits, lines, checksum, own = (*state, {}) if len(state) == 5 else state
        if checksum != _checksum(points, bits, lines):
            raise ValueError("its checksum is wrong")
        segments = as_segments(np.frombuffer(points, "<f8").reshape(-1, 4), "segments")
        layers = as_layers(np.frombuffer(bits, "<u4").reshape(len(segments)), len(segments))
        if lines is not None:
            lines = np.frombuffer(lines, "<i8").astype(np.int64).reshape(len(segments))
        return segments, layers, lines, dict(own)
    except (TypeError, ValueError) as error:
        raise ValueError(f"the stored SegmentIndex is damaged: {error}") from None


def attributes(obj: object, base: type) -> dict[str, Any]:
    """What an object holds beyond what `base` does: in its dict, and in its subclasses' slots."""
    slots = [
        name
        for kind in type(obj).__mro__
        if kind not in base.__mro__
        for name, member in vars(kind).items()
        if isinstance(member, MemberDescriptorType)
    ]
    filled = {name: getattr(obj, name) for name in slots if hasattr(obj, name)}
    return filled | getattr(obj, "__dict__", {})


def set_attributes(obj: object, values: dict[str, Any]) -> None:
    for name, value in values.items():
        object.__setattr__(obj, name, value)

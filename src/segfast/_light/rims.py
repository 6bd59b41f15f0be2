"""The corners of a light's rim for a reach of 1, as the bytes of (x, y) doubles.

The platform's sine and cosine differ in their last bits, so these are worked out in integers.
"""

from __future__ import annotations

import functools
import struct

SQUARE = struct.pack("8d", 1, 1, -1, 1, -1, -1, 1, -1)

_ONE = 10**60
_PI = 3_141592653589793238462643383279502884197169399375105820974944
# The rotation from one corner to the next errs by some 100 units, and the errors add up round the
# ring. Rounding to a multiple of this drops them all, and so gives 0, 1/2 and 1 exactly.
_NOISE = 10**12


@functools.lru_cache(maxsize=16)  # a game asks for the same few in every frame
def regular_ring(sides: int) -> bytes:
    """The cosine and sine of each multiple of a turn / sides, as the nearest doubles."""
    cos, sin = _cos_and_sin(2 * _PI // sides)
    x, y = _ONE, 0
    corners: list[float] = []
    for _ in range(sides):
        corners += _as_double(x), _as_double(y)
        x, y = (x * cos - y * sin) // _ONE, (x * sin + y * cos) // _ONE
    return struct.pack(f"{len(corners)}d", *corners)


def _cos_and_sin(angle: int) -> tuple[int, int]:
    """By the series of exp(i angle), whose terms go to 1, i, -1 and -i in turn."""
    sums, term, k = [0, 0, 0, 0], _ONE, 0
    while term:
        sums[k % 4] += term
        k += 1
        term = term * angle // (k * _ONE)
    return sums[0] - sums[2], sums[1] - sums[3]


def _as_double(value: int) -> float:
    """Python rounds a quotient of large integers correctly, in any floating-point mode."""
    return (value + _NOISE // 2) // _NOISE / (_ONE // _NOISE)

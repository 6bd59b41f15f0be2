"""Whether two triangles face the same way: the exact sign of their normals' dot product.

Doubles with an error bound settle nearly all, and fractions the rest.
"""

from __future__ import annotations

from fractions import Fraction

from segfast._input.arrays import Array, np

# With u = 2**-53, each part of a normal is off by at most 4u of the size of its two products: two
# differences, a product and a subtraction. Multiplying two parts and adding three of those makes
# that 11u of the sum of all the products' sizes, and this is 16u.
_ERROR = 2.0**-49
# No product of four differences, each zero or between these, overflows or loses its last bits.
_SMALLEST, _LARGEST = 2.0**-200, 2.0**200


def face_alike(one: Array, other: Array) -> Array:
    """For (n, 3, 3) corners: whether the normals are less than a right angle apart.

    A triangle without area faces no way.
    """
    with np.errstate(all="ignore"):
        sides = _sides(one, other)
        agreement, sizes = _dot_of_normals(sides, -1), abs(sides)
        in_range = (sizes == 0) | ((sizes > _SMALLEST) & (sizes < _LARGEST))
        is_sure = in_range.all(axis=(0, 1)) & (abs(agreement) >= _ERROR * _dot_of_normals(sizes, 1))
        alike = agreement > 0
    exact = np.frompyfunc(Fraction, 1, 1)
    alike[~is_sure] = _dot_of_normals(_sides(exact(one[~is_sure]), exact(other[~is_sure])), -1) > 0
    return np.asarray(alike)


def _sides(one: Array, other: Array) -> Array:
    """Two sides of each triangle, as (4, 3, n) coordinates."""
    return np.stack([(t[:, k] - t[:, 0]).T for t in (one, other) for k in (1, 2)])


def _dot_of_normals(sides: Array, sign: int) -> Array:
    """(r × s) · (u × v), with `sign` for the minus of a cross product."""
    r, s, u, v = sides
    x, y, z = (
        (r[i] * s[j] + sign * r[j] * s[i]) * (u[i] * v[j] + sign * u[j] * v[i])
        for i, j in ((1, 2), (2, 0), (0, 1))
    )
    return np.asarray(x + y + z)

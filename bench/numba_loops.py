"""The inexact formulas as Numba loops that LLVM vectorises for this CPU.

Packed arrays arrive flattened, because LLVM vectorises best when the stride is a constant.
"""

import numba
import numpy as np

from . import formula

# NumPy's error model drops the test for division by zero, which would be a branch.
jit = numba.njit(error_model="numpy", fastmath={"contract"})
crossing, location = jit(formula.crossing), jit(formula.location)
Array = np.ndarray


@jit
def intersects(a: Array, b: Array, c: Array, d: Array, out: Array) -> None:
    for i in range(len(out)):
        x, y = 2 * i, 2 * i + 1
        out[i] = crossing(a[x], a[y], b[x], b[y], c[x], c[y], d[x], d[y])[0]


@jit
def intersection_point(a: Array, b: Array, c: Array, d: Array, out: Array) -> None:
    for i in range(len(out) // 2):
        x, y = 2 * i, 2 * i + 1
        meets, px, py = crossing(a[x], a[y], b[x], b[y], c[x], c[y], d[x], d[y])
        out[x] = px if meets else np.nan
        out[y] = py if meets else np.nan


@jit
def strided_intersects(a: Array, b: Array, c: Array, d: Array, out: Array) -> None:
    for i in range(len(out)):
        out[i] = crossing(a[i, 0], a[i, 1], b[i, 0], b[i, 1], c[i, 0], c[i, 1], d[i, 0], d[i, 1])[0]


@jit
def strided_intersection_point(a: Array, b: Array, c: Array, d: Array, out: Array) -> None:
    for i in range(len(out)):
        meets, px, py = crossing(
            a[i, 0], a[i, 1], b[i, 0], b[i, 1], c[i, 0], c[i, 1], d[i, 0], d[i, 1]
        )
        out[i, 0] = px if meets else np.nan
        out[i, 1] = py if meets else np.nan


@jit
def classify_point(p: Array, a: Array, b: Array, out: Array) -> None:
    for i in range(len(out)):
        x, y = 2 * i, 2 * i + 1
        out[i] = location(p[x], p[y], a[x], a[y], b[x], b[y])


@jit
def raycast_box(origin: Array, direction: Array, lo: Array, hi: Array, out: Array) -> None:
    """The slab test, for one ray and many boxes in 3D."""
    ox, oy, oz = origin[0], origin[1], origin[2]
    ix, iy, iz = 1 / direction[0], 1 / direction[1], 1 / direction[2]
    for i in range(len(out) // 2):
        x0, x1 = (lo[3 * i] - ox) * ix, (hi[3 * i] - ox) * ix
        y0, y1 = (lo[3 * i + 1] - oy) * iy, (hi[3 * i + 1] - oy) * iy
        z0, z1 = (lo[3 * i + 2] - oz) * iz, (hi[3 * i + 2] - oz) * iz
        enter = max(min(x0, x1), min(y0, y1), min(z0, z1), 0.0)
        leave = min(max(x0, x1), max(y0, y1), max(z0, z1))
        out[2 * i] = enter if enter <= leave else np.nan
        out[2 * i + 1] = leave if enter <= leave else np.nan

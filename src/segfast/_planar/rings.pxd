# The outline, the holes and the area of each bounded face of a half-edge graph; and the straight
# runs of a boundary.
#
# A cycle of next half-edges may pass a vertex many times: out along a dangling wall, over a bridge
# to an island, or where a hole touches the outline. Each return to a vertex closes a loop, which is
# cut off. A loop of two half-edges is one piece there and back, and is dropped. The rest are simple
# rings. Just one of a face's rings runs counter-clockwise, and that is its outline.

from libc.math cimport fabs
from libc.string cimport memcpy

from segfast._core.interrupts cimport Watch, tick
from segfast._core.machine cimport INFINITY, NAN
from segfast._core.memory cimport allocate_zeros, free
from segfast._exact.arithmetic.bound cimport U
from segfast._exact.arithmetic.errorfree cimport Pair, two_sum
from segfast._exact.shapes cimport Point, Wall, wall_between
from segfast._planar.half_edges cimport (
    STEP_WORK, UNBOUNDED, HalfEdges, head, piece_of, side_of_half_edge, tail, twin,
)

cdef struct Rings:
    int count
    int *edges   # ring k is the half-edges edges[starts[k]:starts[k + 1]]
    int *starts
    int *keys    # for each ring, twice its face, plus 1 for a hole

cdef struct Area:
    bint has_base
    double base  # the y from which the face's trapezoids are measured
    Pair twice   # their sum, doubled, and its rounding errors
    double size  # the same sum without signs


cdef inline int add_ring(
    const HalfEdges *g, const int *loop, int n, Rings *rings, Watch *watch
) except -1 nogil:
    """Start the ring at its lowest vertex. That is convex, so its turn tells how the ring winds."""
    cdef int i, lowest = 0
    cdef int *ring = rings.edges + rings.starts[rings.count]
    for i in range(n):
        if g.origin[loop[i]] < g.origin[loop[lowest]]:
            lowest = i
    memcpy(ring, loop + lowest, (n - lowest) * sizeof(int))
    memcpy(ring + n - lowest, loop, lowest * sizeof(int))
    cdef int is_hole = side_of_half_edge(g, ring[n - 1], head(g, ring[0]), watch) < 0
    rings.keys[rings.count] = 2 * g.face[ring[0]] + is_hole
    rings.starts[rings.count + 1] = rings.starts[rings.count] + n
    rings.count += 1
    return 0


cdef inline void link_stars(const HalfEdges *g, int *following) noexcept nogil:
    """Find the next of each half-edge."""
    cdef int v, i, clockwise
    for v in range(g.vertices):
        clockwise = g.stars[g.star_starts[v + 1] - 1]
        for i in range(g.star_starts[v], g.star_starts[v + 1]):
            following[twin(g.stars[i])], clockwise = clockwise, g.stars[i]


cdef inline int trace_rings(const HalfEdges *g, Rings *rings, Watch *watch) except -1 nogil:
    """Add every ring, in the order of the lowest vertices of their cycles."""
    cdef int *path = <int *>allocate_zeros(
        2 * sizeof(int) * g.vertices + (sizeof(int) + 1) * g.count + 1)
    cdef int *place = path + g.vertices  # of each vertex on the path, counted from 1; or 0
    cdef int *following = place + g.vertices
    cdef char *is_traced = <char *>(following + g.count)  # for each half-edge
    cdef int i, k, edge, start, length = 0
    link_stars(g, following)
    try:
        for i in range(g.count):
            edge = g.stars[i]
            while g.face[edge] != UNBOUNDED and not is_traced[edge]:
                is_traced[edge], path[length] = True, edge
                length += 1
                place[g.origin[edge]] = length
                edge = following[edge]
                start = place[g.origin[edge]] - 1
                if start >= 0:  # the path is back at one of its vertices
                    if length - start > 2:
                        add_ring(g, path + start, length - start, rings, watch)
                    for k in range(start, length):
                        place[g.origin[path[k]]] = 0
                    length = start
                tick(watch, STEP_WORK)
    finally:
        free(path)
    return 0


cdef inline int merge_runs(const HalfEdges *g, Wall *runs, Watch *watch) except -1 nogil:
    """Write the straight runs of a boundary, and return their number. It needs no faces.

    A run goes on through a vertex that has just one piece coming in and one going out, in line.
    """
    cdef int pieces = g.count // 2, count = 0, v, piece, last, edge
    cdef const int *star
    cdef int *after = <int *>allocate_zeros((sizeof(int) + 1) * pieces + 1)  # a piece plus 1, or 0
    cdef char *goes_on = <char *>(after + pieces)  # from an earlier piece
    try:
        for piece in range(pieces):
            v = g.origin[2 * piece + 1]
            star = g.stars + g.star_starts[v]
            if g.star_starts[v + 1] - g.star_starts[v] == 2:
                edge = star[star[0] == 2 * piece + 1]  # the other
                if not (edge & 1 or side_of_half_edge(g, 2 * piece, head(g, edge), watch)):
                    after[piece], goes_on[piece_of(edge)] = piece_of(edge) + 1, True
            tick(watch, STEP_WORK)
        for piece in range(pieces):
            if not goes_on[piece]:
                last = piece
                while after[last]:
                    last = after[last] - 1
                runs[count] = wall_between(tail(g, 2 * piece), head(g, 2 * last))
                count += 1
    finally:
        free(after)
    return count


cdef inline int sum_areas(const HalfEdges *g, double *found) except -1 nogil:
    """Each face's area by the trapezoid rule, or NaN where doubles cannot promise 36 bits.

    Each trapezoid takes three roundings in a row and one beside them, so it is within 4 U of its
    size. Summing n with their errors adds (n U)**2 of all sizes, and U of the result (Ogita, Rump
    and Oishi). Half of the promised 2**-36 is left for that U and for rounding the bound, and
    1e-290 covers underflow.
    """
    cdef Area *areas = <Area *>allocate_zeros((g.faces + 1) * sizeof(Area))
    cdef Area *area
    cdef int i, edge, pieces = g.count // 2
    cdef double twice, error, share = 4 * U + (pieces * U) * (pieces * U)
    cdef Point a, b
    cdef Pair total
    for i in range(g.count):
        edge = g.stars[i]
        if g.face[edge] == UNBOUNDED or g.face[edge] == g.face[twin(edge)]:
            continue
        area, a, b = areas + g.face[edge], tail(g, edge), head(g, edge)
        if not area.has_base:
            area.has_base, area.base = True, a.y
        a.y, b.y = a.y - area.base, b.y - area.base
        total = two_sum(area.twice.hi, (a.x - b.x) * (a.y + b.y))
        area.twice = Pair(total.hi, area.twice.lo + total.lo)
        area.size += fabs(a.x - b.x) * (fabs(a.y) + fabs(b.y))
    for i in range(g.faces):
        twice, error = areas[i].twice.hi + areas[i].twice.lo, share * areas[i].size + 1e-290
        found[i] = 0.5 * twice if error * 2.0**37 < twice < INFINITY else NAN
    free(areas)
    return 0

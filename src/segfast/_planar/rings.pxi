# The outline, the holes and the area of each room.
#
# A cycle may pass a vertex many times: out along a dangling wall, over a bridge to an island, or
# where a hole touches the outline. Each return to a vertex closes a loop, which is cut off. A loop
# of two sides is one piece there and back, and is dropped. The rest are simple rings, and just one
# of a room's runs counter-clockwise.

cdef struct Rings:
    int count
    int *sides
    int *starts
    int *keys

cdef struct Area:
    bint has_base
    double base  # the y from which the room's trapezoids are measured
    Pair twice   # their sum, doubled, and its rounding errors
    double size  # the same sum without signs


cdef int add_ring(
    const Plane *g, const int *loop, int n, Rings *rings, Watch *watch
) except -1 nogil:
    """It starts at its lowest vertex, where it turns the way that it winds."""
    cdef int i, lowest = 0
    cdef int *ring = rings.sides + rings.starts[rings.count]
    for i in range(n):
        if g.vertex[loop[i]] < g.vertex[loop[lowest]]:
            lowest = i
    memcpy(ring, loop + lowest, (n - lowest) * sizeof(int))
    memcpy(ring + n - lowest, loop, lowest * sizeof(int))
    cdef int is_hole = beside(g, ring[n - 1], head(g, ring[0]), watch) < 0
    rings.keys[rings.count] = 2 * g.face[ring[0]] + is_hole
    rings.starts[rings.count + 1] = rings.starts[rings.count] + n
    rings.count += 1
    return 0


cdef tuple trace_rings(const Plane *g):
    cdef list scratch = []
    cdef Py_ssize_t most_rings = 2 * g.pieces // 3
    sides = np.empty(2 * g.pieces, "i")
    starts, keys = np.zeros(most_rings + 1, "i"), np.empty(most_rings, "i")
    cdef Rings rings = Rings(0, ints_of(sides), ints_of(starts), ints_of(keys))
    cdef char *is_traced = <char *>new_array(scratch, 2 * g.pieces, 1)
    cdef int *path = new_ints(scratch, g.vertices)
    cdef int *place = new_ints(scratch, g.vertices)  # on the path, counted from 1
    cdef int i, k, side, start, length = 0
    cdef Watch watch = lone_watch()
    with nogil:
        for i in range(2 * g.pieces):
            side = g.around[i]
            while g.face[side] != OUTSIDE and not is_traced[side]:
                is_traced[side], path[length] = True, side
                length += 1
                place[g.vertex[side]] = length
                side = g.next[side]
                start = place[g.vertex[side]] - 1
                if start >= 0:
                    if length - start > 2:
                        add_ring(g, path + start, length - start, &rings, &watch)
                    for k in range(start, length):
                        place[g.vertex[path[k]]] = 0
                    length = start
                tick(&watch, STEP)
    return sides[:rings.starts[rings.count]], starts[:rings.count + 1], keys[:rings.count]


cdef object sum_areas(const Plane *g):
    """Each trapezoid takes three roundings in a row and one beside them, so it is within 4 U of
    its size. Summing n with their errors adds (n U)**2 of all sizes, and U of the result (Ogita,
    Rump and Oishi). Half of the promised 2**-36 is left for that U and for rounding the bound, and
    1e-290 covers underflow."""
    cdef list scratch = []
    cdef Area *areas = <Area *>new_array(scratch, g.rooms, sizeof(Area))
    cdef Area *area
    result = np.empty(g.rooms)
    cdef double *found = doubles_of(result)
    cdef double twice, error, share = 4 * U + (g.pieces * U) * (g.pieces * U)
    cdef int i, side
    cdef Point a, b
    cdef Pair total
    with nogil:
        for i in range(2 * g.pieces):
            side = g.around[i]
            if g.face[side] == OUTSIDE or g.face[side] == g.face[side ^ 1]:
                continue
            area, a, b = areas + g.face[side], tail(g, side), head(g, side)
            if not area.has_base:
                area.has_base, area.base = True, a.y
            a.y, b.y = a.y - area.base, b.y - area.base
            total = two_sum(area.twice.hi, (a.x - b.x) * (a.y + b.y))
            area.twice = Pair(total.hi, area.twice.lo + total.lo)
            area.size += fabs(a.x - b.x) * (fabs(a.y) + fabs(b.y))
        for i in range(g.rooms):
            twice, error = areas[i].twice.hi + areas[i].twice.lo, share * areas[i].size + 1e-290
            found[i] = 0.5 * twice if error * 2.0**37 < twice < INFINITY else NAN
    return result

# The star of sides round each vertex, in an order that only exact signs decide.

cdef enum:
    FEW = 8  # sides, which are quicker to insert than to merge


cdef object nearly_sorted(pieces):
    """The sides, ordered on the plane sheared by a small but real amount. NumPy sorts quickly, and
    the exact sort then has little to move. Its result does not depend on this order."""
    with np.errstate(all="ignore"):
        sheared = pieces[:, :, 0] + pieces[:, :, 1] * 2.0**-30
    return np.argsort(sheared, axis=None).astype("i")


cdef inline int comes_first(const Plane *g, int side, int other, Watch *watch) except -1 nogil:
    cdef Point p = tail(g, side), q = tail(g, other)
    if not same(2, p, q):
        return precedes(2, p, q)
    cdef bint is_forward = runs_forward(g, side)
    if is_forward != runs_forward(g, other):
        return is_forward
    return beside(g, side, head(g, other), watch) > 0  # they are within half a turn


cdef int sort_sides(const Plane *g, int *sides, int n, int *spare, Watch *watch) except -1 nogil:
    """A merge sort, which is at most 28 calls deep."""
    cdef int i, j, k, side, half = n // 2
    if n <= FEW:
        for i in range(1, n):
            side, j = sides[i], i
            while j and comes_first(g, side, sides[j - 1], watch):
                sides[j], j = sides[j - 1], j - 1
            sides[j] = side
        return tick(watch, STEP * n)
    sort_sides(g, sides, half, spare, watch)
    sort_sides(g, sides + half, n - half, spare, watch)
    if comes_first(g, sides[half - 1], sides[half], watch):
        return 0
    memcpy(spare, sides, half * sizeof(int))
    i, j, k = 0, half, 0
    while i < half:
        if j < n and comes_first(g, sides[j], spare[i], watch):
            sides[k], j = sides[j], j + 1
        else:
            sides[k], i = spare[i], i + 1
        k += 1
        tick(watch, STEP)
    return 0


cdef int order_stars(Plane *g, int *spare, Watch *watch) except -1 nogil:
    """Finish sorting `around`, and number the vertices."""
    cdef int i, sides = 2 * g.pieces
    sort_sides(g, g.around, sides, spare, watch)
    for i in range(sides):
        if i == 0 or not same(2, tail(g, g.around[i]), tail(g, g.around[i - 1])):
            g.starts[g.vertices] = i
            g.vertices += 1
        g.vertex[g.around[i]] = g.vertices - 1
        tick(watch, STEP)
    g.starts[g.vertices] = sides
    return 0


cdef void link_stars(Plane *g) noexcept nogil:
    """A face that is kept on the left leaves a vertex one place clockwise of where it came in."""
    cdef int v, i, clockwise
    for v in range(g.vertices):
        clockwise = g.around[g.starts[v + 1] - 1]
        for i in range(g.starts[v], g.starts[v + 1]):
            g.next[g.around[i] ^ 1], clockwise = clockwise, g.around[i]

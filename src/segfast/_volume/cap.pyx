# tuning: size
"""Building a cap over open edges, and its tree, which _query/solids/far_field.pxd describes.

Any triangles that span the loops will do, and any tree: these choices change only a query's time.
"""

from libc.math cimport sqrt
from libc.string cimport memset

from segfast._core.arrays cimport items_of
from segfast._core.buffer cimport Buffer, contents, empty, push, release
from segfast._core.interrupts cimport Watch, lone_watch, tick
from segfast._core.machine cimport INFINITY, least, most
from segfast._exact.screens.triangles cimport cross, dot, minus, size_of
from segfast._exact.shapes cimport Point, Triangle
from segfast._query.solids.far_field cimport (
    DEEPEST, FAN, LARGEST, NOWHERE, SMALLEST, CapLeaf, CapNode,
)

from segfast._core.numbering import lowest_equal
from segfast._input.arrays import np

cdef enum:
    FEW_EDGES = 48  # which are quicker to sum than to bound
    # From this level on, runs are simply halved. Each level then leaves a quarter at most.
    HALVING = DEEPEST - 16
    ITEM_WORK = 16

cdef struct Builder:
    Buffer triangles
    Buffer nodes
    Buffer leaves
    Watch watch

cdef struct Run:  # of triangles
    int first
    int count


cdef int span(Builder *b, const Point *chain, Py_ssize_t last) except -1 nogil:
    """Triangulate between a chain of vertices and its chord, as Douglas and Peucker would cut it.

    The cut is in the middle half of the chain, which keeps the depth logarithmic.
    """
    if last < 2:
        return 0
    cdef Py_ssize_t k, cut = last // 2, margin = max(last // 4, 1)
    cdef double size, largest = -1
    for k in range(margin, last - margin + 1):
        size = size_of(cross(minus(chain[k], chain[0]), minus(chain[k], chain[last])))
        if size > largest:
            cut, largest = k, size
    tick(&b.watch, ITEM_WORK * last)
    (<Triangle *>push(&b.triangles, sizeof(Triangle)))[0] = Triangle(
        chain[0], chain[cut], chain[last])
    span(b, chain, cut)
    return span(b, chain + cut, last - cut)


cdef double key_of(const Triangle *t, int axis) noexcept nogil:
    """Three times a coordinate of its centroid, or for axis 3 a measure of its size."""
    cdef const double *x = &t.a.x + axis
    if axis < 3:
        return x[0] + x[3] + x[6]
    return size_of(minus(t.a, t.b)) + size_of(minus(t.b, t.c)) + size_of(minus(t.c, t.a))


cdef int partition(Triangle *t, int count) noexcept nogil:
    """Part triangles at the middle of their widest key, and return how many are below it.

    Size is a key, so that a large triangle stays near the root and widens few clusters.
    """
    cdef double key, low, high, middle = 0, widest = -1
    cdef int axis, i, best = 0, below = 0
    for axis in range(4):
        low, high = INFINITY, -INFINITY
        for i in range(count):
            key = key_of(t + i, axis)
            low, high = least(low, key), most(high, key)
        if high - low > widest:
            best, widest, middle = axis, high - low, (low + high) / 2
    for i in range(count):
        if key_of(t + i, best) < middle:
            t[i], t[below] = t[below], t[i]
            below += 1
    return below


cdef void describe(CapNode *node, int lane, const Triangle *t, int count) noexcept nogil:
    """Fill one lane, which starts as zeros, with the bounds and the moments of some triangles."""
    cdef const double *x = &t.a.x
    cdef Point centre, a, b, c, n, u
    cdef double low, high, trace, farthest = 0
    cdef Py_ssize_t axis, i
    for axis in range(3):
        low, high = INFINITY, -INFINITY
        for i in range(3 * <Py_ssize_t>count):
            low, high = least(low, x[3 * i + axis]), most(high, x[3 * i + axis])
        node.centre[axis][lane] = (low + high) / 2
        if axis < 2:
            node.reach[axis][lane] = most(high - (low + high) / 2, (low + high) / 2 - low)
    centre = Point(node.centre[0][lane], node.centre[1][lane], node.centre[2][lane])
    for i in range(count):
        a, b, c = minus(t[i].a, centre), minus(t[i].b, centre), minus(t[i].c, centre)
        n = cross(minus(b, a), minus(c, a))
        n = Point(n.x / 2, n.y / 2, n.z / 2)
        u = Point(a.x + b.x + c.x, a.y + b.y + c.y, a.z + b.z + c.z)  # three times the mean of u
        farthest = most(most(farthest, dot(a, a)), most(dot(b, b), dot(c, c)))
        # The mean of |u|**2 over a triangle is a twelfth of this sum.
        node.spread[lane] += sqrt(dot(n, n)) * (dot(a, a) + dot(b, b) + dot(c, c) + dot(u, u)) / 4
        trace = dot(n, u) / 3
        for axis in range(3):
            node.dipole[axis][lane] += (&n.x)[axis]
            node.quadrupole[axis][lane] += trace - (&n.x)[axis] * (&u.x)[axis]
        node.quadrupole[3][lane] -= n.x * u.y + n.y * u.x
        node.quadrupole[4][lane] -= n.x * u.z + n.z * u.x
        node.quadrupole[5][lane] -= n.y * u.z + n.z * u.y
    node.radius[lane] = sqrt(farthest) * (65.0 / 64) + SMALLEST


cdef int add_leaf(Builder *b, Run run) except -1 nogil:
    cdef const Triangle *t = <Triangle *>b.triangles.data + run.first
    cdef CapLeaf *leaf = <CapLeaf *>push(&b.leaves, sizeof(CapLeaf))
    cdef int k, lane
    for lane in range(FAN):
        for k in range(9):
            leaf.fields[k][lane] = ((<const double *>(t + lane))[k] if lane < run.count
                                    else NOWHERE if k % 3 == 2 else 0.0)
    return <int>b.leaves.count - 1


cdef int add_node(Builder *b, Run whole, int depth) except -1 nogil:
    """Add a subtree, by splitting a run's longest part until it has eight. Gives its root."""
    cdef Triangle *triangles = <Triangle *>b.triangles.data
    cdef Run[FAN] runs
    cdef Run *run
    cdef int k, below, child, used = 1, number = <int>b.nodes.count
    cdef CapNode *node = <CapNode *>memset(push(&b.nodes, sizeof(CapNode)), 0, sizeof(CapNode))
    for k in range(FAN):
        node.centre[2][k] = NOWHERE
    runs[0] = whole
    while used < FAN:
        run = runs
        for k in range(used):
            if runs[k].count > run.count:
                run = &runs[k]
        if run.count <= FAN:
            break
        below = partition(triangles + run.first, run.count) if depth < HALVING else 0
        below = below or run.count // 2
        tick(&b.watch, ITEM_WORK * <Py_ssize_t>run.count)
        runs[used], run.count = Run(run.first + below, run.count - below), below
        used += 1
    for k in range(used):
        child = add_node(b, runs[k], depth + 1) if runs[k].count > FAN else ~add_leaf(b, runs[k])
        node = <CapNode *>b.nodes.data + number  # adding may have moved it
        node.child[k] = child
        describe(node, k, triangles + runs[k].first, runs[k].count)
    return number


def cap_of(rim):
    """The nodes and the leaves of a Cap, for (k, 2, 3) open edges. Both may be empty."""
    if len(rim) <= FEW_EDGES or abs(rim).max() > LARGEST:
        return bytearray(), bytearray()
    # As many edges leave a vertex as reach it, so pairing them in any way makes loops.
    starts, ends = lowest_equal(rim.reshape(-1, 3)).reshape(-1, 2).T
    successors, loops = np.empty(len(rim), np.intp), np.empty((len(rim), 3))
    successors[np.argsort(ends, kind="stable")] = np.argsort(starts, kind="stable")
    cdef Py_ssize_t *following = <Py_ssize_t *>items_of(successors, sizeof(Py_ssize_t))
    cdef const Point *end = <const Point *>items_of(rim, sizeof(double))
    cdef Point *loop = <Point *>items_of(loops, sizeof(double))
    cdef Py_ssize_t first, edge, passed, length, count = len(rim)
    cdef Builder b = Builder(empty(), empty(), empty(), lone_watch())
    try:
        with nogil:
            for first in range(count):
                edge, length = first, 0
                while following[edge] >= 0:
                    loop[length], passed, edge = end[2 * edge], edge, following[edge]
                    following[passed], length = -1, length + 1
                span(&b, loop, length - 1)
            add_node(&b, Run(0, <int>b.triangles.count), 0)
        return contents(&b.nodes, sizeof(CapNode)), contents(&b.leaves, sizeof(CapLeaf))
    finally:
        release(&b.nodes)
        release(&b.leaves)
        release(&b.triangles)

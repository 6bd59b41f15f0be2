"""Building the BVH that nodes.pxd lays out, from the top down.

It chooses the frame, bounds each item in float32, and splits them into a binary BVH. That is then
collapsed into the wide one, and last the items are copied to their leaves. Any finite input gives a
BVH of at most MOST_DEPTH levels.
"""

cimport cython
from libc.math cimport fabs, frexp, ldexp
from libc.stdint cimport int32_t
from libc.string cimport memmove, memset

from segfast._core.arrays cimport items_of
from segfast._core.buffer cimport empty, push, release, reserve, shrink
from segfast._core.interrupts cimport Watch, lone_watch, tick
from segfast._core.lanes cimport lowest_bit
from segfast._core.machine cimport INFINITY, most
from segfast._core.memory cimport allocate, free
from segfast._core.sorting cimport sort
from segfast._exact.screens.facets cimport Facets
from segfast._exact.shapes cimport BOX, CAPSULE, TRIANGLE, Item, Point, Solid, point_in
from segfast._tree.collapse cimport Branch, children_of, collapse
from segfast._tree.items cimport Source, bound, fill_facets, fill_fields, item_from, prefetch_items
from segfast._tree.nodes cimport (
    HORIZON, LEAF, MOST_DEPTH, WIDTH, Mesh, Node, count_of, leaf_code, place_of,
)
from segfast._tree.split cimport Bounds, Range, measure, split

from segfast._core.machine import guarded

cdef enum:
    MAX_ITEMS = 1 << 27
    SAMPLE = 63  # the items that choose the frame
    LINE_BYTES = 64  # of cache
    ITEM_WORK = 16   # in the rough nanoseconds that `tick` counts

cdef struct Task:  # a node that is still to be filled
    int node
    int depth
    int branch  # of the binary BVH


cdef int is_less(const void *first, const void *second, void *_context) except -1 nogil:
    return (<const double *>first)[0] < (<const double *>second)[0]


cdef double median(double *values, int n, Watch *watch) except? -1 nogil:
    """It leaves the values sorted."""
    sort(values, n, sizeof(double), is_less, NULL, watch)
    return values[n // 2]


cdef int choose_frame(const Source *s, Bvh *bvh, Watch *watch) except -1 nogil:
    """Take the middle and the size from medians of a sample, which a few far-off items cannot move.

    So float32 keeps its precision where most of the items are.
    """
    cdef int n = min(s.count, <int>SAMPLE), i, axis, exponent
    cdef Item[SAMPLE] items
    cdef double[SAMPLE] values
    cdef double[3] middle = [0.0, 0.0, 0.0]
    cdef double size = 1.0
    for i in range(n):
        items[i] = item_from(s, <Py_ssize_t>i * s.count // n)
    for axis in range(3 if n else 0):
        for i in range(n):
            values[i] = items[i].fields[axis]
        middle[axis] = median(values, n, watch)
    for i in range(n):  # half the distance from the middle to the farther of its first two points
        values[i] = 0.0
        for axis in range(6):
            values[i] = most(values[i], fabs(0.5 * items[i].fields[axis] - 0.5 * middle[axis % 3]))
    if n:
        size = median(values, n, watch)
        size = size if size else values[n - 1]
    frexp(most(size, 1e-280) if size else 1.0, &exponent)
    bvh.middle, bvh.scale = point_in(middle, 3, 0), ldexp(1.0, -min(exponent, 1000))
    return 0


cdef inline float unbounded(float low) noexcept nogil:
    return low if low > <float>-HORIZON else <float>-INFINITY


cdef int split_all(
    Bounds *items, int count, int capacity, bint hasty, Buffer *branches, Watch *watch
) except -1 nogil:
    """Make the binary BVH, for leaves of this capacity. `collapse` numbers the second halves."""
    cdef Range[MOST_DEPTH + 2] stack  # in place of recursion, which could outgrow a small stack
    cdef int smallest = capacity if capacity == LEAF else 6  # splitting fewer triangles seldom pays
    cdef int height = 1
    cdef Range *r = stack
    cdef Branch *b
    r.start, r.stop, r.splits, r.shift, r.hasty = 0, count, 0, lowest_bit(capacity), hasty
    measure(items, r)
    reserve(branches, count // smallest * 3 + 1, sizeof(Branch))
    while height:
        height -= 1
        r, b = stack + height, <Branch *>push(branches, sizeof(Branch))
        b.bounds, b.start, b.count = r.bounds, r.start, r.stop - r.start
        b.second = b.count > smallest
        if b.second:
            stack[height + 1] = r[0]
            split(items, r + 1, r)
            height += 2
        tick(watch, ITEM_WORK * <Py_ssize_t>b.count)
    return 0


cdef int fill_node(const Branch *branches, Task task, Buffer *nodes, Buffer *tasks) except -1 nogil:
    """Write a node's children, and leave a task for each that is not a leaf."""
    cdef int[WIDTH] children
    cdef int count = children_of(branches, task.branch, children) if branches.count else 0
    cdef int k, axis
    cdef const Branch *b
    reserve(nodes, WIDTH + 1, sizeof(Node))
    cdef Node *node = <Node *>nodes.data + task.node
    memset(node, 0, sizeof(Node))
    for k in range(count, WIDTH):
        node.floors[k] = <float>INFINITY
        for axis in range(3):
            node.bounds[axis][k], node.bounds[3 + axis][k] = <float>INFINITY, <float>-INFINITY
    for k in range(count):
        b = branches + children[k]
        for axis in range(3):
            node.bounds[axis][k] = unbounded(b.bounds.low[axis])
            node.bounds[3 + axis][k] = -unbounded(b.bounds.minus_high[axis])
        if b.is_leaf:
            node.children[k] = leaf_code(b.start, b.count)
        else:
            node.children[k] = <int>nodes.count
            (<Task *>push(tasks, sizeof(Task)))[0] = Task(node.children[k], task.depth + 1,
                                                          children[k])
            nodes.count += 1
    return 0


cdef inline void *aligned(void *memory) noexcept nogil:
    """The first line of cache that starts in it."""
    return <char *>memory + -<size_t>memory % LINE_BYTES


cdef int fill_leaves(const Source *s, const Bounds *items, Tree tree, Watch *watch) except -1 nogil:
    """Until now, each leaf's code has given the place of its items among the bounds."""
    cdef Bvh *bvh = &tree.bvh
    cdef Node *nodes = <Node *>bvh.nodes
    cdef Py_ssize_t node, numbers = <Py_ssize_t>s.count * <int>s.solid
    cdef int k, code, leaves = 0
    if s.solid == TRIANGLE:
        for node in range(tree.nodes.count):
            for code in nodes[node].children:
                leaves += code < 0
        tree.leaf_bytes = leaves * sizeof(Facets) + LINE_BYTES
        tree.leaves = allocate(tree.leaf_bytes)
        bvh.facets, leaves = <Facets *>aligned(tree.leaves), 0
    else:
        tree.leaf_bytes = (numbers + LEAF) * sizeof(double) + (s.count + LEAF) * sizeof(int)
        tree.leaves = allocate(tree.leaf_bytes)
        bvh.fields = <double *>tree.leaves
        bvh.ids = <int *>(bvh.fields + numbers + LEAF)
        memset(<double *>bvh.fields + numbers, 0, LEAF * sizeof(double))
        memset(<int *>bvh.ids + s.count, 0, LEAF * sizeof(int))
    for node in range(tree.nodes.count):
        prefetch_items(s, items, nodes + node)
        for k in range(WIDTH):
            code = nodes[node].children[k]
            if code < 0 and s.solid == TRIANGLE:
                fill_facets(items + place_of(code), count_of(code), bvh,
                            <Facets *>bvh.facets + leaves)
                nodes[node].children[k], leaves = leaf_code(leaves, count_of(code)), leaves + 1
            elif code < 0:
                fill_fields(s, items, bvh, code)
        tick(watch, WIDTH * WIDTH * ITEM_WORK)
    return 0


cdef int build(const Source *s, Tree tree, bint hasty) except -1 nogil:
    cdef Bvh *bvh = &tree.bvh
    cdef Buffer *nodes = &tree.nodes
    cdef Watch watch = lone_watch()
    cdef Buffer branches = empty(), tasks = empty()
    cdef int capacity = WIDTH if s.solid == TRIANGLE else LEAF
    cdef Py_ssize_t i
    cdef Task task = Task(0, 1, 0)
    cdef Item item
    bvh.count, bvh.solid = s.count, s.solid
    bvh.mesh = Mesh(<const Point *>s.first, <const int *>s.corners)
    choose_frame(s, bvh, &watch)
    cdef Bounds *items = <Bounds *>allocate((s.count + 1) * sizeof(Bounds))
    try:
        for i in range(s.count):
            item = item_from(s, i)
            bound(bvh, &item, <int>i, items + i)
            tick(&watch, ITEM_WORK)
        split_all(items, s.count, capacity, hasty, &branches, &watch)
        collapse(<Branch *>branches.data, <int>branches.count, capacity, &watch)
        reserve(nodes, s.count // 16 + 1, sizeof(Node))
        nodes.count = 1
        while True:
            fill_node(<Branch *>branches.data, task, nodes, &tasks)
            bvh.depth = max(bvh.depth, task.depth)
            tick(&watch, WIDTH * ITEM_WORK)
            if tasks.count == 0:
                break
            tasks.count -= 1
            task = (<Task *>tasks.data)[tasks.count]
        release(&branches)
        shrink(nodes, 1, sizeof(Node))  # the spare node is room to move them all to a line of cache
        bvh.nodes = <Node *>memmove(aligned(nodes.data), nodes.data, nodes.count * sizeof(Node))
        fill_leaves(s, items, tree, &watch)
    finally:
        free(items)
        release(&branches)
        release(&tasks)
    return 0


@guarded
def _tree_of(int solid, str name, first, second, corners, bint hasty):
    count = len(first if corners is None else corners)
    if count > MAX_ITEMS:
        raise ValueError(f"{name} has {count} rows; an index holds {<int>MAX_ITEMS}")
    cdef Source source = Source(<Solid>solid, count, NULL, NULL, NULL, first.shape[1])
    source.first = <const double *>items_of(first, sizeof(double))
    if second is not None:
        source.second = <const double *>items_of(second, sizeof(double))
    if corners is not None:
        source.corners = <const int32_t *>items_of(corners, sizeof(int32_t))
    cdef Tree tree = Tree.__new__(Tree)
    tree.arrays = (first, corners) if solid == TRIANGLE else None
    with nogil:
        build(&source, tree, hasty)
    return tree


@cython.final
cdef class Tree:
    """A BVH, from contiguous, checked arrays of float64 and int32.

    It copies edges and boxes. It keeps the arrays of triangles instead, so those must never change.
    A `hasty` tree is quicker to build and slower to search, which suits one that is soon dropped.
    """

    @staticmethod
    def of_triangles(vertices, triangles):
        return _tree_of(<int>TRIANGLE, "triangles", vertices, None, triangles, False)

    @staticmethod
    def of_edges(vertices, edges, radii, hasty=False):
        return _tree_of(<int>CAPSULE, "edges", vertices, radii, edges, hasty)

    @staticmethod
    def of_boxes(lo, hi, hasty=False):
        return _tree_of(<int>BOX, "lo", lo, hi, None, hasty)

    def __dealloc__(self):
        free(self.leaves)
        release(&self.nodes)

    def __len__(self):
        return self.bvh.count

    def __sizeof__(self):
        return self.nodes.capacity * sizeof(Node) + self.leaf_bytes

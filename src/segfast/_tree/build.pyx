"""Building the tree: choose the frame, bound each item, split from the top, and fill the leaves."""

cimport cython
from libc.math cimport fabs, frexp, ldexp
from libc.stdint cimport int32_t, uint32_t
from libc.stdlib cimport qsort
from libc.string cimport memcpy, memmove, memset

from segfast._core.buffer cimport empty, release, reserve, shrink
from segfast._core.interrupts cimport Watch, lone_watch, tick
from segfast._core.lanes cimport Floats, least8, load, minus, plus, splat, store, swap_halves
from segfast._core.machine cimport INFINITY, least, most
from segfast._core.memory cimport allocate, free
from segfast._exact.screens.boxes cimport float_below
from segfast._exact.shapes cimport BOX, CAPSULE, TRIANGLE, Item, Point, Solid, point_in
from segfast._grid.scene cimport Memory
from segfast._tree.nodes cimport HORIZON, LEAF, MOST_SPLITS, WIDTH, Node, in_frame

from segfast._core.machine import guarded

include "split.pxi"

cdef enum:
    MAX_ITEMS = 1 << 27
    SAMPLE = 63  # items that choose the frame; their medians ignore any strays
    INDEX_BITS = 0x30000000  # with any index, the bits of an ordinary float, which is quick
    LINE_BYTES = 64
    ITEM_WORK = 16

cdef struct Source:  # the arrays that the items come from
    Solid solid
    int count
    const double *first   # vertices, or low corners
    const double *second  # NULL, radii or high corners
    const int32_t *corners
    int dim               # of boxes

cdef struct Task:  # a node that is still to be filled
    int node
    int depth
    Range range


cdef inline Item item_from(const Source *s, Py_ssize_t i) noexcept nogil:
    cdef Item item
    if s.solid == TRIANGLE:
        item.triangle.a = point_in(s.first, 3, s.corners[3 * i])
        item.triangle.b = point_in(s.first, 3, s.corners[3 * i + 1])
        item.triangle.c = point_in(s.first, 3, s.corners[3 * i + 2])
    elif s.solid == CAPSULE:
        item.capsule.a = point_in(s.first, 3, s.corners[2 * i])
        item.capsule.b = point_in(s.first, 3, s.corners[2 * i + 1])
        item.capsule.radius = s.second[i] if s.second else 0.0
    else:
        item.box.lo, item.box.hi = point_in(s.first, s.dim, i), point_in(s.second, s.dim, i)
    return item


cdef int by_size(const void *first, const void *second) noexcept nogil:
    cdef double x = (<const double *>first)[0], y = (<const double *>second)[0]
    return (x > y) - (x < y)


cdef double median(double *values, int n) noexcept nogil:
    qsort(values, n, sizeof(double), by_size)
    return values[n // 2]


cdef void choose_frame(const Source *s, Bvh *tree) noexcept nogil:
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
        middle[axis] = median(values, n)
    for i in range(n):  # how far either of its first two points is from the middle, halved
        values[i] = 0.0
        for axis in range(6):
            values[i] = most(values[i], fabs(0.5 * items[i].fields[axis] - 0.5 * middle[axis % 3]))
    if n:
        size = median(values, n)
        size = size if size else values[n - 1]
    frexp(most(size, 1e-280) if size else 1.0, &exponent)
    tree.middle, tree.scale = Point(middle[0], middle[1], middle[2]), ldexp(1.0,
                                                                            -min(exponent, 1000))


cdef inline void bound(const Bvh *tree, const Item *item, int index, Bounds *b) noexcept nogil:
    cdef Point p = in_frame(tree, item.triangle.a), q = in_frame(tree, item.triangle.b)
    cdef Point r = in_frame(tree, item.triangle.c) if tree.solid == TRIANGLE else q
    cdef double radius = 0.5 * item.capsule.radius * tree.scale if tree.solid == CAPSULE else 0.0
    cdef double[6] corner = [
        least(least(p.x, q.x), r.x), least(least(p.y, q.y), r.y), least(least(p.z, q.z), r.z),
        -most(most(p.x, q.x), r.x), -most(most(p.y, q.y), r.y), -most(most(p.z, q.z), r.z)]
    cdef uint32_t bits = INDEX_BITS + index
    cdef int axis
    for axis in range(3):
        b.low[axis] = max(float_below(corner[axis], radius), <float>-HORIZON)
        b.minus_high[axis] = max(float_below(corner[3 + axis], radius), <float>-HORIZON)
    memcpy(&b.index, &bits, sizeof(float))
    b.unused = 0


cdef inline int index_in(const Bounds *b) noexcept nogil:
    cdef uint32_t bits
    memcpy(&bits, &b.index, sizeof(float))
    return <int>(bits - INDEX_BITS)


cdef inline float unbounded(float low) noexcept nogil:
    return low if low > <float>-HORIZON else <float>-INFINITY


cdef int fill_node(Bounds *items, Task task, Buffer *nodes, Buffer *tasks) except -1 nogil:
    """Split the widest part until there are enough, and leave a task for each that is no leaf."""
    cdef Range[WIDTH] parts
    cdef int count = task.range.stop > task.range.start, k, widest, axis, size
    cdef double area, most_area
    cdef Range first
    parts[0] = task.range
    while count < WIDTH:
        widest, most_area = -1, -1.0
        for k in range(count):
            area = half_area(eight(&parts[k].bounds))
            if parts[k].stop - parts[k].start > LEAF and area > most_area:
                widest, most_area = k, area
        if widest < 0:
            break
        split(items, parts + widest, parts + count)
        count += 1
    k = 0
    while k < count < WIDTH:  # a spare lane costs nothing to screen, so part any leaf that gains
        size, first = parts[k].stop - parts[k].start, parts[k]
        if size > 1:
            split(items, &first, parts + count)
        if size > 1 and (half_area(eight(&first.bounds)) + half_area(eight(&parts[count].bounds))
                         < half_area(eight(&parts[k].bounds))):
            parts[k], count = first, count + 1
        else:
            k += 1

    reserve(nodes, WIDTH + 1, sizeof(Node))
    reserve(tasks, WIDTH, sizeof(Task))
    cdef Node *node = <Node *>nodes.data + task.node
    memset(node, 0, sizeof(Node))
    node.used = (1u << count) - 1
    for k in range(count, WIDTH):
        for axis in range(3):
            node.bounds[axis][k], node.bounds[3 + axis][k] = <float>INFINITY, <float>-INFINITY
    for k in range(count):
        for axis in range(3):
            node.bounds[axis][k] = unbounded(parts[k].bounds.low[axis])
            node.bounds[3 + axis][k] = -unbounded(parts[k].bounds.minus_high[axis])
        size = parts[k].stop - parts[k].start
        if size <= LEAF:
            node.children[k] = ~(LEAF * parts[k].start + size - 1)
        else:
            node.children[k] = <int>nodes.count
            (<Task *>tasks.data)[tasks.count] = Task(<int>nodes.count, task.depth + 1, parts[k])
            nodes.count, tasks.count = nodes.count + 1, tasks.count + 1
    return 0


cdef void fill_leaves(
    const Source *s, const Bounds *items, const Node *node, double *fields, int *ids
) noexcept nogil:
    cdef Py_ssize_t first, count, lane, field
    cdef Item item
    cdef int k
    for k in range(WIDTH):
        if node.children[k] >= 0:
            continue
        first, count = ~node.children[k] // LEAF, ~node.children[k] % LEAF + 1
        for lane in range(count):
            ids[first + lane] = index_in(items + first + lane)
            item = item_from(s, ids[first + lane])
            for field in range(<int>s.solid):
                fields[first * <int>s.solid + field * count + lane] = item.fields[field]


cdef int build(const Source *s, Bvh *tree, Buffer *nodes) except -1 nogil:
    cdef Py_ssize_t i, numbers = <Py_ssize_t>s.count * <int>s.solid
    cdef Watch watch = lone_watch()
    cdef Buffer tasks = empty()  # in place of recursion, which could outgrow a small stack
    cdef Task task
    cdef Item item
    tree.count, tree.solid = s.count, s.solid
    tree.fields = <double *>allocate((numbers + LEAF) * sizeof(double))
    tree.ids = <int *>allocate((s.count + LEAF) * sizeof(int))
    memset(<double *>tree.fields + numbers, 0, LEAF * sizeof(double))
    memset(<int *>tree.ids + s.count, 0, LEAF * sizeof(int))
    choose_frame(s, tree)
    cdef Bounds *items = <Bounds *>allocate((s.count + 1) * sizeof(Bounds))
    try:
        for i in range(s.count):
            item = item_from(s, i)
            bound(tree, &item, <int>i, items + i)
            tick(&watch, ITEM_WORK)
        task.node = task.range.start = task.range.splits = 0
        task.depth, task.range.stop = 1, s.count
        measure(items, &task.range)
        reserve(nodes, s.count // 16 + 1, sizeof(Node))
        nodes.count = 1
        while True:
            fill_node(items, task, nodes, &tasks)
            tree.depth = max(tree.depth, task.depth)
            fill_leaves(s, items, <Node *>nodes.data + task.node, <double *>tree.fields,
                        <int *>tree.ids)
            tick(&watch, 4 * ITEM_WORK * <Py_ssize_t>(task.range.stop - task.range.start))
            if tasks.count == 0:
                break
            tasks.count -= 1
            task = (<Task *>tasks.data)[tasks.count]
    finally:
        free(items)
        release(&tasks)
    shrink(nodes, 1, sizeof(Node))
    tree.nodes = <Node *>(<char *>nodes.data + -<size_t>nodes.data % LINE_BYTES)
    memmove(<Node *>tree.nodes, nodes.data, nodes.count * sizeof(Node))
    return 0


@guarded
def _tree_of(int solid, str name, first, second, corners):
    count = len(first if corners is None else corners)
    if count > MAX_ITEMS:
        raise ValueError(f"{name} has {count} rows; an index holds {<int>MAX_ITEMS}")
    cdef list held = []
    cdef Source source = Source(<Solid>solid, count, <const double *>start_of(first, held),
                                <const double *>start_of(second, held),
                                <const int32_t *>start_of(corners, held), first.shape[1])
    cdef Tree tree = Tree.__new__(Tree)
    with nogil:
        build(&source, &tree.bvh, &tree.memory)
    return tree


cdef const void *start_of(array, list held) except? NULL:
    if array is None:
        return NULL
    cdef Memory memory = Memory(array)
    held.append(memory)
    return memory.view.buf


@cython.final
cdef class Tree:
    """It copies what it needs from contiguous, checked arrays of float64 and int32."""

    @staticmethod
    def of_triangles(vertices, triangles):
        return _tree_of(<int>TRIANGLE, "triangles", vertices, None, triangles)

    @staticmethod
    def of_edges(vertices, edges, radii):
        return _tree_of(<int>CAPSULE, "edges", vertices, radii, edges)

    @staticmethod
    def of_boxes(lo, hi):
        return _tree_of(<int>BOX, "lo", lo, hi, None)

    def __dealloc__(self):
        free(<void *>self.bvh.fields)
        free(<void *>self.bvh.ids)
        release(&self.memory)

    def __len__(self):
        return self.bvh.count

    def __sizeof__(self):
        return (self.memory.capacity * sizeof(Node)
                + self.bvh.count * (<int>self.bvh.solid * sizeof(double) + sizeof(int)))

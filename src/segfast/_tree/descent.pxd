# The descent of one BVH against another, or against itself, for the pairs of items that may be
# within a tolerance. It knows nothing of what is asked; _query/tree_pairs.pxd says what is promised.
#
# Each leaf of the smaller tree goes down the larger with all its items together. So the work comes
# in *rows*, one for each leaf, which threads can share and a limit can stop. Against its own tree,
# a leaf meets itself and the later siblings of itself and of its ancestors, and so each pair once.
#
# A sample of the rows goes first. If it is offered far too much, as among long slanted slivers or
# round the hub of a fan, both trees are regrouped (regrouping.pxd), and the same descent then tests
# oriented boxes after the upright ones.

from libc.string cimport memset

from segfast._core.buffer cimport Buffer, empty, push, release, reserve
from segfast._core.interrupts cimport Watch, tick
from segfast._core.lanes cimport at_most, load, lowest_bit, splat
from segfast._core.machine cimport most
from segfast._exact.shapes cimport Cuboid, Item
from segfast._tree.hulls cimport Hull, Member, corner_count, fit_hull, hulls_apart
from segfast._tree.nodes cimport WIDTH, Bvh, Node, count_of, lanes_of
from segfast._tree.regrouping cimport (
    Hierarchy, box_of, box_with, members_of, regroup, release_groups, set_bounds,
)

cdef enum:
    # In the rough nanoseconds that `tick` counts: a node or a leaf, and a pair that is judged.
    STEP_WORK = 128
    OFFER_WORK = 512
    SAMPLED = 31  # one row in this many is in the sample
    CROWDED = 40  # with more offers than this for each item, regrouping costs less than it saves

cdef struct Judge:  # one thread's. Its owner's struct starts with it, to cast the pointer back.
    int (*offer)(Judge *judge, const Item *a, int i, const Item *b, int j) except -1 nogil
    Watch *watch
    Buffer *stack   # scratch

# A child's *slot* is WIDTH times its parent's number, plus its lane.
cdef struct Descent:  # starts as zeros but for `tol` and `joints`; then see `plan_descent`
    double tol
    bint joints
    bint is_alone     # one tree against itself, which is `searched`
    bint is_swapped   # the rows come from the second tree
    Hierarchy searched
    Hierarchy other
    Buffer leaves     # the slot of each row
    Buffer parents    # the slot of each node of the rows' tree, and -1 for the root

cdef struct Row:      # a leaf on its way down, in the frame of the searched tree
    const Member *members
    unsigned lanes    # a bit for each member
    Cuboid[WIDTH] boxes
    Node each         # their boxes again, widened by the tolerance
    Node whole        # the same round them all, in the first lane
    Hull hull         # if the trees were regrouped
    double tol

cdef struct Tally:    # a judge that only counts
    Judge judge
    Py_ssize_t offers


cdef inline const Hierarchy *source_of_rows(const Descent *d) noexcept nogil:
    return &d.searched if d.is_alone else &d.other


cdef inline unsigned overlapping(const Node *eight, const Node *one, int lane) noexcept nogil:
    """A bit for each of a node's boxes that meets one box of another."""
    cdef unsigned lanes = 255
    cdef int axis
    for axis in range(3):
        lanes &= (at_most(load(eight.bounds[axis]), splat(one.bounds[3 + axis][lane]))
                  & at_most(splat(one.bounds[axis][lane]), load(eight.bounds[3 + axis])))
    return lanes


cdef inline bint boxes_within(const Cuboid *a, const Cuboid *b, double tol) noexcept nogil:
    # Rounding keeps order, so a rounded gap exceeds tol only if the true one does.
    cdef double x = most(a.lo.x - b.hi.x, b.lo.x - a.hi.x)
    cdef double y = most(a.lo.y - b.hi.y, b.lo.y - a.hi.y)
    cdef double z = most(a.lo.z - b.hi.z, b.lo.z - a.hi.z)
    return most(most(x, y), z) <= tol


cdef inline int offer_item(
    const Descent *d, const Row *row, unsigned lanes, const Member *theirs, Judge *judge
) except -1 nogil:
    """Offer an item with each of some of the row's, if their boxes are within the tolerance."""
    cdef Cuboid box = box_of(theirs, corner_count(d.searched.bvh))
    cdef const Member *a
    cdef const Member *b
    cdef unsigned near = 0
    cdef int lane
    while lanes:
        lane, lanes = lowest_bit(lanes), lanes & (lanes - 1)
        near |= <unsigned>boxes_within(&box, &row.boxes[lane], d.tol) << lane
    while near:
        a, b, near = row.members + lowest_bit(near), theirs, near & (near - 1)
        if a.index > b.index if d.is_alone else d.is_swapped:
            a, b = b, a
        judge.offer(judge, &a.item, a.index, &b.item, b.index)
        judge.watch.work += OFFER_WORK
    return 0


cdef inline int visit(
    const Descent *d, const Row *row, int number, unsigned lanes, Judge *judge
) except -1 nogil:
    """Test some children of a node. Offer the items of the leaves that pass, and stack the nodes."""
    cdef const Node *node = d.searched.nodes + number
    cdef const Hull *hulls = <const Hull *>d.searched.hulls.data
    cdef Member[WIDTH] room
    cdef const Member *members
    cdef unsigned near
    cdef int lane, child
    cdef size_t k
    lanes &= overlapping(node, &row.whole, 0) & at_most(load(node.floors), splat(0))
    while lanes:
        lane, lanes = lowest_bit(lanes), lanes & (lanes - 1)
        child, near = node.children[lane], overlapping(&row.each, node, lane) & row.lanes
        if not near or hulls != NULL and hulls_apart(
                &row.hull, hulls + <size_t>number * WIDTH + lane, row.tol, d.joints):
            continue
        if child >= 0:
            (<int *>push(judge.stack, sizeof(int)))[0] = child
            continue
        members = members_of(&d.searched, child, room)
        for k in range(count_of(child)):
            offer_item(d, row, near, members + k, judge)
        tick(judge.watch, STEP_WORK)
    return tick(judge.watch, STEP_WORK)


cdef inline void start_row(const Descent *d, int code, Member *room, Row *row) noexcept nogil:
    cdef const Hierarchy *source = source_of_rows(d)
    cdef const Bvh *frame = d.searched.bvh
    cdef Bvh own = source.bvh[0]
    cdef int lane, count = count_of(code)
    row.members, row.lanes = members_of(source, code, room), lanes_of(code)
    row.tol = 0.5 * (d.tol * frame.scale)
    cdef Cuboid whole = box_of(row.members, corner_count(&own))
    memset(&row.each.bounds, 0, sizeof(row.each.bounds))
    for lane in range(count):
        row.boxes[lane] = box_of(row.members + lane, corner_count(&own))
        whole = box_with(box_with(whole, row.boxes[lane].lo), row.boxes[lane].hi)
        set_bounds(&row.each, lane, frame, row.boxes[lane], row.tol)
    set_bounds(&row.whole, 0, frame, whole, row.tol)
    if source.members != NULL:
        own.middle, own.scale = frame.middle, frame.scale
        fit_hull(&own, row.members, count, &row.hull)


cdef inline int descend(const Descent *d, Py_ssize_t number, Judge *judge) except -1 nogil:
    """Offer the pairs of one row."""
    cdef int slot = (<const int *>d.leaves.data)[number], node, lane
    cdef int code = source_of_rows(d).nodes[slot // WIDTH].children[slot % WIDTH]
    cdef Buffer *stack = judge.stack
    cdef Member[WIDTH] room
    cdef unsigned lanes
    cdef Row row
    start_row(d, code, room, &row)
    stack.count = 0
    if d.is_alone:
        for lane in range(1, <int>count_of(code)):
            offer_item(d, &row, (1u << lane) - 1, row.members + lane, judge)
    else:
        (<int *>push(stack, sizeof(int)))[0], slot = 0, -1
    while stack.count or slot >= 0:
        if stack.count:
            stack.count -= 1
            node, lanes = (<int *>stack.data)[stack.count], 255
        else:  # the later siblings, and next time those of the parent
            node, lanes = slot // WIDTH, 254u << slot % WIDTH
            slot = (<const int *>d.parents.data)[node]
        visit(d, &row, node, lanes, judge)
    return 0


cdef inline int list_rows(Descent *d, Watch *watch) except -1 nogil:
    cdef const Hierarchy *source = source_of_rows(d)
    cdef int slot, child
    d.leaves.count = 0
    reserve(&d.parents, source.node_count, sizeof(int))
    (<int *>d.parents.data)[0] = -1
    for slot in range(<int>source.node_count * WIDTH):
        child = source.nodes[slot // WIDTH].children[slot % WIDTH]  # 0 if there is none
        if child < 0:
            (<int *>push(&d.leaves, sizeof(int)))[0] = slot
        elif child:
            (<int *>d.parents.data)[child] = slot
    return tick(watch, STEP_WORK * source.node_count)


cdef inline int count_offer(Judge *judge, const Item *a, int i, const Item *b, int j) except -1 nogil:
    (<Tally *>judge).offers += 1
    return 0


cdef inline int is_crowded(const Descent *d, Watch *watch) except -1 nogil:
    """Whether a sample of the rows foretells more than CROWDED offers for each item."""
    cdef Py_ssize_t items = d.searched.bvh.count + (0 if d.is_alone else d.other.bvh.count)
    cdef Py_ssize_t step = min(<Py_ssize_t>SAMPLED, d.leaves.count // SAMPLED + 1), row = step // 2
    cdef Buffer stack = empty()
    cdef Tally tally = Tally(Judge(count_offer, watch, &stack), 0)
    try:
        while row < d.leaves.count and tally.offers * step <= CROWDED * items:
            descend(d, row, &tally.judge)
            row += step
    finally:
        release(&stack)
    return tally.offers * step > CROWDED * items


cdef inline int plan_descent(Descent *d, Hierarchy first, Hierarchy second, Watch *watch) except -1 nogil:
    """List the rows. A second hierarchy without a BVH stands for the first against itself."""
    d.is_alone = second.bvh == NULL
    d.is_swapped = not d.is_alone and second.bvh.count < first.bvh.count
    d.searched, d.other = second, first
    if d.is_alone or d.is_swapped:
        d.searched, d.other = first, second
    list_rows(d, watch)
    if is_crowded(d, watch):
        regroup(&d.searched, watch)
        if not d.is_alone:
            regroup(&d.other, watch)
        list_rows(d, watch)
    return 0


cdef inline void release_descent(Descent *d) noexcept nogil:
    release_groups(&d.searched)
    release_groups(&d.other)
    release(&d.leaves)
    release(&d.parents)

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
from segfast._exact.shapes cimport BOX, Cuboid, Item
from segfast._tree.hulls cimport Hull, Member, corner_count, fit_hull, hulls_apart
from segfast._tree.nodes cimport WIDTH, Bvh, Node, count_of, lanes_of
from segfast._tree.regrouping cimport (
    Hierarchy, box_of, box_with, members_of, prefetch_group, regroup, release_groups, set_bounds,
    widen_bounds,
)

cdef enum:
    # In the rough nanoseconds that `tick` counts: a node or a leaf, and a pair that is judged.
    VISIT_WORK = 128
    OFFER_WORK = 512
    ROWS_AHEAD = 4  # between prefetching a row's leaf and reading it
    MOST_VISITS = 32  # a row with more is a loose bundle, so its members are then tested singly too
    SAMPLED = 31  # one row in this many is in the sample
    CROWDED = 40  # with more steps than this for each item, regrouping costs less than it saves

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
    Cuboid[WIDTH] boxes
    Node each         # their boxes again, widened by the tolerance
    Node whole        # the same round them all, in the first lane
    Hull hull         # if the trees were regrouped
    Hull[WIDTH] hulls  # of each member, once it has made MOST_VISITS
    int visits
    double tol

cdef struct Visit:    # one that is still to be made
    int child         # a node's number or a leaf's code
    unsigned lanes    # a bit for each of a node's children that is to be tested
    unsigned near     # and for each of the row's members that may reach it

cdef struct Tally:    # a judge that only counts
    Judge judge
    Py_ssize_t steps  # offers and visits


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


cdef inline unsigned near_hull(
    const Descent *d, const Row *row, unsigned near, const Hull *hull
) noexcept nogil:
    """Those of some members that may be within the tolerance of a hull."""
    cdef unsigned rest = near if row.visits >= MOST_VISITS else 0
    cdef int lane
    if hulls_apart(&row.hull, hull, row.tol, d.joints):
        return 0
    while rest:
        lane, rest = lowest_bit(rest), rest & (rest - 1)
        near ^= <unsigned>hulls_apart(&row.hulls[lane], hull, row.tol, d.joints) << lane
    return near


cdef inline int visit(const Descent *d, const Row *row, Visit v, Buffer *stack) except -1 nogil:
    """Test some children of a node, and stack those that pass."""
    cdef const Node *node = d.searched.nodes + v.child
    cdef const Hull *hulls = <const Hull *>d.searched.hulls.data
    cdef unsigned lanes = v.lanes & at_most(load(node.floors), splat(0)), near
    cdef int lane
    lanes &= overlapping(node, &row.whole, 0)
    while lanes:
        lane, lanes = lowest_bit(lanes), lanes & (lanes - 1)
        near = v.near & overlapping(&row.each, node, lane)
        if near and hulls != NULL:
            near = near_hull(d, row, near, hulls + <size_t>v.child * WIDTH + lane)
        if near:
            prefetch_group(&d.searched, node.children[lane])
            (<Visit *>push(stack, sizeof(Visit)))[0] = Visit(node.children[lane], 255, near)
    return 0


cdef inline void fit_row(
    const Descent *d, const Member *members, int count, Hull *hull
) noexcept nogil:
    cdef Bvh frame = d.searched.bvh[0]
    frame.solid = source_of_rows(d).bvh.solid
    fit_hull(&frame, members, count, hull)


cdef inline void start_row(const Descent *d, int code, Member *room, Row *row) noexcept nogil:
    cdef const Hierarchy *source = source_of_rows(d)
    cdef const Bvh *frame = d.searched.bvh
    cdef int lane, count = count_of(code)
    row.members, row.visits = members_of(source, code, room), 0
    row.tol = 0.5 * (d.tol * frame.scale)
    cdef Cuboid whole = box_of(row.members, corner_count(source.bvh))
    memset(&row.each.bounds, 0, sizeof(row.each.bounds))
    for lane in range(count):
        row.boxes[lane] = box_of(row.members + lane, corner_count(source.bvh))
        whole = box_with(box_with(whole, row.boxes[lane].lo), row.boxes[lane].hi)
        set_bounds(&row.each, lane, frame, row.boxes[lane])
    memset(&row.whole.bounds, 0, sizeof(row.whole.bounds))
    set_bounds(&row.whole, 0, frame, whole)
    widen_bounds(&row.each, row.tol)
    widen_bounds(&row.whole, row.tol)
    if source.members != NULL:
        fit_row(d, row.members, count, &row.hull)


cdef inline int code_of_row(const Descent *d, Py_ssize_t number) noexcept nogil:
    cdef unsigned slot = (<const int *>d.leaves.data)[min(number, d.leaves.count - 1)]
    return source_of_rows(d).nodes[slot // WIDTH].children[slot % WIDTH]


cdef inline int descend(const Descent *d, Py_ssize_t number, Judge *judge) except -1 nogil:
    """Offer the pairs of one row, and return the number of nodes and leaves that it visited."""
    cdef int slot = (<const int *>d.leaves.data)[number], code = code_of_row(d, number), k
    cdef Buffer *stack = judge.stack
    cdef Member[WIDTH] own_room, room
    cdef const Member *members
    cdef Visit v
    cdef Row row
    prefetch_group(source_of_rows(d), code_of_row(d, number + ROWS_AHEAD))
    start_row(d, code, own_room, &row)
    stack.count = 0
    (<Visit *>push(stack, sizeof(Visit)))[0] = Visit(code if d.is_alone else 0, 255, lanes_of(code))
    while d.is_alone and slot >= 0:  # the later siblings of the leaf, and then of each ancestor
        (<Visit *>push(stack, sizeof(Visit)))[0] = Visit(
            slot // WIDTH, 254u << slot % WIDTH, lanes_of(code))
        slot = (<const int *>d.parents.data)[slot // WIDTH]
    while stack.count:
        stack.count, row.visits = stack.count - 1, row.visits + 1
        if row.visits == MOST_VISITS and d.searched.members != NULL:
            for k in range(<int>count_of(code)):
                fit_row(d, row.members + k, 1, &row.hulls[k])
        v = (<Visit *>stack.data)[stack.count]
        if v.child >= 0:
            visit(d, &row, v, stack)
        else:
            members = members_of(&d.searched, v.child, room)
            for k in range(<int>count_of(v.child)):
                offer_item(d, &row, (1u << k) - 1 if d.is_alone and v.child == code else v.near,
                           members + k, judge)
        tick(judge.watch, VISIT_WORK)
    return row.visits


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
    return tick(watch, VISIT_WORK * source.node_count)


cdef inline int count_offer(
    Judge *judge, const Item *a, int i, const Item *b, int j
) except -1 nogil:
    (<Tally *>judge).steps += 1
    return 0


cdef inline int is_crowded(const Descent *d, Watch *watch) except -1 nogil:
    """Whether a sample of the rows foretells more than CROWDED steps for each item."""
    cdef Py_ssize_t items = d.searched.bvh.count + (0 if d.is_alone else d.other.bvh.count)
    cdef Py_ssize_t step = min(<Py_ssize_t>SAMPLED, d.leaves.count // SAMPLED + 1), row = step // 2
    cdef int visits
    cdef Buffer stack = empty()
    cdef Tally tally = Tally(Judge(count_offer, watch, &stack), 0)
    try:
        while row < d.leaves.count and tally.steps * step <= CROWDED * items:
            visits = descend(d, row, &tally.judge)
            tally.steps, row = tally.steps + visits, row + step
    finally:
        release(&stack)
    return tally.steps * step > CROWDED * items


cdef inline int plan_descent(
    Descent *d, Hierarchy first, Hierarchy second, Watch *watch
) except -1 nogil:
    """List the rows. A second hierarchy without a BVH stands for the first against itself."""
    d.is_alone = second.bvh == NULL
    if not d.is_alone:  # a point is near few bundles of edges, but an edge passes many boxes
        d.is_swapped = (second.bvh.count < first.bvh.count if first.bvh.solid == second.bvh.solid
                        else second.bvh.solid == BOX)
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

"""The descent of a BVH against a BVH. descent.pxd has its contract.

Each leaf of the smaller tree goes down the larger, with all its items together. So the work comes
in *rows*, one for each leaf, which threads can share and a limit can stop. In its own tree, a leaf
meets itself and the later siblings of itself and of its ancestors, and so each pair once.

A sample of the rows goes first. If it takes far too many steps, as among long slanted slivers or
round the hub of a fan, both trees are regrouped (regrouping.pxd). The same descent then tests
oriented boxes after the upright ones.
"""

from cpython.pyport cimport PY_SSIZE_T_MAX
from libc.string cimport memset

from segfast._core.buffer cimport empty, push, release, reserve
from segfast._core.interrupts cimport lone_watch, tick
from segfast._core.lanes cimport at_most, load, lowest_bit, splat
from segfast._core.memory cimport free
from segfast._exact.screens.triangles cimport may_be_within
from segfast._exact.shapes cimport Cuboid
from segfast._tree.hulls cimport Hull, fit_hull, hulls_apart
from segfast._tree.members cimport (
    Member, box_of, box_with, copy_leaf, corner_count, set_bounds, widen_bounds,
)
from segfast._tree.nodes cimport WIDTH, Bvh, Node, count_of, lanes_of, place_of, prefetch_child
from segfast._tree.regrouping cimport regroup

cdef enum:
    # In the rough nanoseconds that `tick` counts: a node or a leaf, and a pair that is judged.
    VISIT_WORK = 128
    OFFER_WORK = 512
    ROWS_AHEAD = 4    # between prefetching a row's leaf and reading it
    MOST_VISITS = 32  # a row with more is a loose bundle, so its members are then tested singly too
    SAMPLED = 31      # one row in this many is in the sample
    CROWDED = 40      # with more steps than this for each item, regrouping saves more than it costs

cdef struct Row:  # a leaf on its way down
    const Member *members
    Cuboid[WIDTH] boxes
    int visits         # so far
    # The rest are in the frame of the searched tree.
    double tol
    Node each          # the boxes again, widened by the tolerance
    Node whole         # the same round them all, in the first lane
    Hull hull          # if the trees were regrouped
    Hull[WIDTH] hulls  # of each member, once it has made MOST_VISITS

cdef struct Visit:  # one that is still to be made
    int child       # a node's number or a leaf's code
    unsigned lanes  # a bit for each of a node's children that is to be tested
    unsigned near   # and for each of the row's members that may reach it

cdef struct Tally:  # a judge that only counts
    Judge judge
    Py_ssize_t steps  # offers and visits


cdef inline const Hierarchy *source_of_rows(const Descent *d) noexcept nogil:
    return &d.searched if d.is_alone else &d.other


cdef inline int code_of_row(const Descent *d, Py_ssize_t number) noexcept nogil:
    cdef unsigned slot = (<const int *>d.leaves.data)[min(number, d.leaves.count - 1)]
    return source_of_rows(d).nodes[slot // WIDTH].children[slot % WIDTH]


cdef inline const Member *members_of(const Hierarchy *h, int code, Member *room) noexcept nogil:
    if h.members != NULL:
        return h.members + place_of(code)
    copy_leaf(h.bvh, code, room)
    return room


cdef inline int plan_visit(Buffer *stack, int child, unsigned lanes, unsigned near) except -1 nogil:
    (<Visit *>push(stack, sizeof(Visit)))[0] = Visit(child, lanes, near)
    return 0


cdef inline unsigned overlapping(const Node *eight, const Node *one, int lane) noexcept nogil:
    """A bit for each of a node's boxes that meets one box of another."""
    cdef unsigned lanes = 255
    cdef int axis
    for axis in range(3):
        lanes &= (at_most(load(eight.bounds[axis]), splat(one.bounds[3 + axis][lane]))
                  & at_most(splat(one.bounds[axis][lane]), load(eight.bounds[3 + axis])))
    return lanes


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
        near |= <unsigned>may_be_within(box, row.boxes[lane], d.tol) << lane
    while near:
        a, b, near = row.members + lowest_bit(near), theirs, near & (near - 1)
        if a.index > b.index if d.is_alone else d.is_swapped:
            a, b = b, a
        judge.offer(judge, &a.item, a.index, &b.item, b.index)
        tick(judge.watch, OFFER_WORK)
    return 0


cdef bint is_apart(
    const Descent *d, const Row *row, const Hull *own, const Hull *hull
) noexcept nogil:
    return hulls_apart(d.searched.bvh, hull, own, row.tol, d.joints)


cdef inline unsigned near_hull(
    const Descent *d, const Row *row, unsigned near, const Hull *hull
) noexcept nogil:
    """Those of some members that may be within the tolerance of a hull."""
    cdef unsigned rest = near if row.visits >= MOST_VISITS else 0
    cdef int lane
    if is_apart(d, row, &row.hull, hull):
        return 0
    while rest:
        lane, rest = lowest_bit(rest), rest & (rest - 1)
        near ^= <unsigned>is_apart(d, row, &row.hulls[lane], hull) << lane
    return near


cdef inline int visit_node(
    const Descent *d, const Row *row, Visit v, Buffer *stack
) except -1 nogil:
    """Test some of its children, and plan a visit to each that passes."""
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
        elif near:
            prefetch_child(d.searched.bvh, node.children[lane])
        if near:
            plan_visit(stack, node.children[lane], 255, near)
    return 0


cdef void fit_row(const Descent *d, const Member *members, int count, Hull *hull) noexcept nogil:
    cdef Bvh frame = d.searched.bvh[0]
    frame.solid = source_of_rows(d).bvh.solid
    fit_hull(&frame, members, count, d.tol, hull)


cdef inline void start_row(const Descent *d, int code, Member *room, Row *row) noexcept nogil:
    cdef const Hierarchy *source = source_of_rows(d)
    cdef const Bvh *frame = d.searched.bvh
    cdef int lane, count = count_of(code), corners = corner_count(source.bvh)
    row.members, row.visits = members_of(source, code, room), 0
    row.tol = 0.5 * (d.tol * frame.scale)
    cdef Cuboid whole = box_of(row.members, corners)
    memset(&row.each.bounds, 0, sizeof(row.each.bounds))
    memset(&row.whole.bounds, 0, sizeof(row.whole.bounds))
    for lane in range(count):
        row.boxes[lane] = box_of(row.members + lane, corners)
        whole = box_with(box_with(whole, row.boxes[lane].lo), row.boxes[lane].hi)
        set_bounds(&row.each, lane, frame, row.boxes[lane])
    set_bounds(&row.whole, 0, frame, whole)
    widen_bounds(&row.each, row.tol)
    widen_bounds(&row.whole, row.tol)
    if source.members != NULL:
        fit_row(d, row.members, count, &row.hull)


cdef int descend(const Descent *d, Py_ssize_t number, Judge *judge) except -1 nogil:
    cdef int slot = (<const int *>d.leaves.data)[number], code = code_of_row(d, number), k
    cdef Buffer *stack = judge.stack
    cdef Member[WIDTH] own_room, room
    cdef const Member *members
    cdef Visit v
    cdef Row row
    if d.searched.members == NULL:
        prefetch_child(source_of_rows(d).bvh, code_of_row(d, number + ROWS_AHEAD))
    start_row(d, code, own_room, &row)
    stack.count = 0
    plan_visit(stack, code if d.is_alone else 0, 255, lanes_of(code))
    while d.is_alone and slot >= 0:  # the later siblings of the leaf, and then of each ancestor
        plan_visit(stack, slot // WIDTH, 254u << slot % WIDTH, lanes_of(code))
        slot = (<const int *>d.parents.data)[slot // WIDTH]
    while stack.count:
        stack.count, row.visits = stack.count - 1, row.visits + 1
        v = (<Visit *>stack.data)[stack.count]
        if row.visits == MOST_VISITS and d.searched.members != NULL:
            for k in range(<int>count_of(code)):
                fit_row(d, row.members + k, 1, &row.hulls[k])
        if v.child >= 0:
            visit_node(d, &row, v, stack)
        else:
            members = members_of(&d.searched, v.child, room)
            for k in range(<int>count_of(v.child)):
                offer_item(d, &row, (1u << k) - 1 if d.is_alone and v.child == code else v.near,
                           members + k, judge)
        tick(judge.watch, VISIT_WORK)
    return row.visits


cdef int list_rows(Descent *d, Watch *watch) except -1 nogil:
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
        tick(watch, VISIT_WORK // WIDTH)
    return 0


cdef int count_offer(Judge *judge, const Item *_a, int _i, const Item *_b, int _j) except -1 nogil:
    (<Tally *>judge).steps += 1
    return 0


cdef Py_ssize_t foretell(Descent *d, Py_ssize_t enough, Watch *watch) except -1 nogil:
    """List the rows, and tell their steps from a sample. It stops once those are past `enough`."""
    list_rows(d, watch)
    cdef Py_ssize_t step = min(<Py_ssize_t>SAMPLED, d.leaves.count // SAMPLED + 1), row = step // 2
    cdef Buffer stack = empty()
    cdef Tally tally = Tally(Judge(count_offer, watch, &stack), 0)
    cdef int visits
    try:
        while row < d.leaves.count and tally.steps * step <= enough:
            visits = descend(d, row, &tally.judge)
            tally.steps, row = tally.steps + visits, row + step
    finally:
        release(&stack)
    return tally.steps * step


cdef int regroup_if_any(Hierarchy *h, double tol, Watch *watch) except -1 nogil:
    return 0 if h.bvh == NULL else regroup(h, tol, watch)


cdef Hierarchy hierarchy_of(Tree tree) noexcept:
    return Hierarchy(&tree.bvh, tree.bvh.nodes, tree.nodes.count, NULL, empty(), empty())


cdef void swap_trees(Descent *d) noexcept nogil:
    d.searched, d.other, d.is_swapped = d.other, d.searched, not d.is_swapped


cdef int plan_descent(Descent *d, Tree first, Tree second) except -1:
    cdef Py_ssize_t steps = first.bvh.count
    cdef Watch watch = lone_watch()
    d.is_alone, d.searched = second is None, hierarchy_of(first)
    if not d.is_alone:
        d.other, d.is_swapped, steps = hierarchy_of(second), True, steps + second.bvh.count
        if first.bvh.count <= second.bvh.count:
            swap_trees(d)
    with nogil:
        if foretell(d, CROWDED * steps, &watch) > CROWDED * steps:
            regroup_if_any(&d.searched, d.tol, &watch)
            regroup_if_any(&d.other, d.tol, &watch)
            # A point is near few bundles of parallel edges, but near many of tangled ones.
            if not d.is_alone and d.searched.bvh.solid != d.other.bvh.solid:
                steps = foretell(d, PY_SSIZE_T_MAX, &watch)
                swap_trees(d)
                if foretell(d, steps, &watch) > steps:
                    swap_trees(d)
            list_rows(d, &watch)
    return 0


cdef void release_descent(Descent *d) noexcept nogil:
    cdef Hierarchy *h
    cdef int k
    for k in range(2):
        h = &d.other if k else &d.searched
        free(h.members)
        release(&h.groups)
        release(&h.hulls)
    release(&d.leaves)
    release(&d.parents)

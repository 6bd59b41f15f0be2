# The crossings among a tree's own edges. A leaf's edges are neighbours, so they search together.

cdef enum:
    # Long slanting edges have a box that is mostly empty. Once it has been offered this many
    # leaves, it is quicker for each edge to search along itself.
    MOST_OFFERS = 96

cdef struct Box:
    double[3] lo
    double[3] hi

cdef struct Party:  # the edges of one leaf, searching with the box of them all
    Search search
    Hunt *hunt
    const Leaf *leaf
    Box whole
    Box[LEAF] boxes
    int offers

cdef struct Tour:  # of all the leaves
    Search search
    Hunt *hunt
    const Bvh *tree


cdef inline Box box_of(const Leaf *leaf, Py_ssize_t lane) noexcept nogil:
    cdef Point a = point_of(leaf, lane, 0), b = point_of(leaf, lane, 3)
    cdef Box box
    box.lo[0], box.lo[1], box.lo[2] = least(a.x, b.x), least(a.y, b.y), least(a.z, b.z)
    box.hi[0], box.hi[1], box.hi[2] = most(a.x, b.x), most(a.y, b.y), most(a.z, b.z)
    return box


cdef inline bint may_be_within(const Box *one, const Box *other, double tol) noexcept nogil:
    # Rounding keeps order, so a rounded gap exceeds tol only if the true one does.
    cdef double x = most(one.lo[0] - other.hi[0], other.lo[0] - one.hi[0])
    cdef double y = most(one.lo[1] - other.hi[1], other.lo[1] - one.hi[1])
    cdef double z = most(one.lo[2] - other.hi[2], other.lo[2] - one.hi[2])
    return most(most(x, y), z) <= tol


cdef int judge_for_party(Search *search, const Leaf *leaf) except -1 nogil:
    cdef Party *party = <Party *>search
    cdef const Leaf *own = party.leaf
    cdef double tol = party.hunt.tol
    cdef Py_ssize_t lane, mine
    cdef unsigned near
    cdef Box box
    party.offers += 1
    if party.offers > MOST_OFFERS:
        search.reach = -1
    if search.reach < 0 or leaf.ids < own.ids:
        return 0
    for lane in range(leaf.count):
        box, near = box_of(leaf, lane), 0
        if not may_be_within(&box, &party.whole, tol):
            continue
        for mine in range(lane if leaf.ids == own.ids else own.count):
            near |= <unsigned>may_be_within(&box, &party.boxes[mine], tol) << mine
        while near:
            mine, near = lowest_bit(near), near & (near - 1)
            if edges_cross(point_of(own, mine, 0), point_of(own, mine, 3),
                           point_of(leaf, lane, 0), point_of(leaf, lane, 3), tol):
                keep(party.hunt, own.ids[mine], leaf.ids[lane])
    return tick(search.watch, LEAF * QUESTION_WORK)


cdef int search_from_leaf(Search *search, const Leaf *leaf) except -1 nogil:
    cdef Tour *tour = <Tour *>search
    cdef Hunt *hunt = tour.hunt
    cdef Py_ssize_t lane, before = hunt.pairs.count
    cdef Party party
    cdef Box *whole = &party.whole
    cdef int axis
    party.search = Search(hunt.tol, judge_for_party, search.watch)
    party.hunt, party.leaf, party.offers, party.whole = hunt, leaf, 0, box_of(leaf, 0)
    for lane in range(leaf.count):
        party.boxes[lane] = box_of(leaf, lane)
        for axis in range(3):
            whole.lo[axis] = least(whole.lo[axis], party.boxes[lane].lo[axis])
            whole.hi[axis] = most(whole.hi[axis], party.boxes[lane].hi[axis])
    offer_in_box(tour.tree, &party.search, point_in(whole.lo, 3, 0), point_in(whole.hi, 3, 0))

    if party.offers > MOST_OFFERS:
        hunt.pairs.count = before
        for lane in range(leaf.count):
            hunt.a, hunt.b = point_of(leaf, lane, 0), point_of(leaf, lane, 3)
            hunt.row, hunt.after = leaf.ids[lane], leaf.ids + lane
            along_edge(tour.tree, hunt)
    if is_full(hunt):
        search.reach = -1
    return 0


def find_crossings_within(Tree tree not None, double tol, Py_ssize_t room):
    """Each pair of the tree's edges that cross, once."""
    cdef Hunt hunt = hunt_for(judge_crossings, tol, room)
    cdef Watch watch = lone_watch()
    cdef Tour tour = Tour(Search(INFINITY, search_from_leaf, &watch), &hunt, &tree.bvh)
    hunt.search.watch = &watch
    try:
        with nogil:
            offer_in_box(tour.tree, &tour.search, tour.tree.middle, tour.tree.middle)
        return contents(&hunt.pairs, sizeof(int64_t))
    finally:
        release(&hunt.pairs)

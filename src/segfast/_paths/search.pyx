"""A* over legs and arcs, and Dijkstra's algorithm for a field.

With a roadmap, an arrival's next legs are the ports ahead of it on its circle. Without one they are
found lazily, in the manner of Polyanya (Cui, Harabor and Grastien, 2017): the arrival's cones of view
wait in the same queue, each under the least length that a path through it could have. A leg that
they offer is proved only when it comes to the front.
"""

from libc.math cimport fabs
from libc.string cimport memset

from segfast._core.buffer cimport empty, push, release
from segfast._core.heap cimport Queued, dequeue, enqueue
from segfast._core.interrupts cimport tick
from segfast._core.machine cimport INFINITY, least, most
from segfast._core.memory cimport allocate, free
from segfast._move.vectors cimport from_to, moved_by, scaled
from segfast._paths.angles cimport (
    FULL_TURN, across, along, angle_of, distance_between, length_of, turn_from,
)
from segfast._paths.mesh cimport (
    CONE_WORK, NO_VERTEX, Cone, HalfEdge, Seen, View, advance, is_ghost, is_in_view, is_open,
    list_nearest, list_visible, open_fan, open_view, place_of,
)
from segfast._paths.plan cimport (
    NO_CORNER, Leg, Port, blockers_of, find_leg, find_open_leg, room_at,
)
from segfast._query.walls.sight cimport has_passage

cdef enum:
    ARRIVAL_WORK = 128  # in the rough nanoseconds that `tick` counts

cdef struct Waiting:  # a cone in the queue
    Cone cone
    int arrival  # whose it is; or in a free slot, the next free one
    Point normal  # of that arrival

cdef struct Search:
    Tree *tree
    const Plan *plan
    const Ends *start  # NULL for a whole tree
    Watch *watch
    double best        # the length of the best proved route so far
    Buffer heap        # item 2 k is arrival k, and 2 k + 1 is slot k of `waiting`
    Buffer approaches  # the arrivals that come straight from the start
    Buffer cones
    Buffer seen
    Buffer waiting
    int free_slot
    # What the landmarks say of the start: see `estimate`
    float[LANDMARKS] low
    float[LANDMARKS] high
    float doubt
    uint64_t components  # a bit for each that it can reach, modulo 64


cdef inline Search new_search(const Tree *tree, const Ends *start, Watch *watch) noexcept nogil:
    cdef Search s
    memset(&s, 0, sizeof(s))
    s.tree, s.plan, s.start, s.watch = <Tree *>tree, tree.plan, start, watch
    s.best, s.free_slot = INFINITY, NONE
    return s


cdef void release_search(Search *s) noexcept nogil:
    release(&s.heap)
    release(&s.approaches)
    release(&s.cones)
    release(&s.seen)
    release(&s.waiting)


cdef void release_tree(Tree *tree) noexcept nogil:
    release(&tree.arrivals)
    free(tree.lists)
    tree.lists = NULL


cdef inline View view_from(const Plan *plan, Point eye, uint32_t mask) noexcept nogil:
    return View(plan.mesh, eye, mask, plan.radius > 0)


cdef int is_straight(const Plan *plan, Point a, Point b, uint32_t mask, Watch *watch) except -1 nogil:
    if plan.radius:
        return has_passage(plan.walls, a, b, plan.radius, mask, watch)
    cdef View view = view_from(plan, a, mask)
    cdef Buffer cones = empty()
    try:
        open_view(&view, &cones, watch)
        return is_in_view(&view, &cones, b, watch)
    finally:
        release(&cones)


cdef inline double cost_of(const Ends *ends, int place) noexcept nogil:
    """A stand-in costs more than its distance, so that it loses a tie with the point itself."""
    return 2 * distance_between(ends.point, ends.places[place].center)


cdef int go_straight(Search *s, Route *route) except -1 nogil:
    cdef const Ends *goal = &s.tree.goal
    cdef int first, last
    cdef Point a, b
    for first in range(s.start.count):
        for last in range(goal.count):
            a, b = s.start.places[first].center, goal.places[last].center
            if is_straight(s.plan, a, b, s.tree.mask, s.watch):
                route[0] = Route(first, last, distance_between(s.start.point, goal.point))
                return True
    route[0] = Route(0, NONE, INFINITY)
    return False


cdef inline int corner_seen(const Search *s, int vertex) noexcept nogil:
    if s.plan.radius and not s.plan.mesh.vertices[vertex].layers & s.tree.mask:
        return NO_CORNER
    return s.plan.corner_at[vertex]


cdef int list_approaches(Search *s, const Ends *ends, bint needs_tree) except -1 nogil:
    """The unproved legs from each place of an end. The parent of each is that place."""
    cdef int place, corner, sense
    cdef View view
    cdef Seen seen
    cdef Leg leg
    s.approaches.count = 0
    for place in range(ends.count):
        view, s.seen.count = view_from(s.plan, ends.places[place].center, s.tree.mask), 0
        open_view(&view, &s.cones, s.watch)
        list_visible(&view, &s.cones, False, &s.seen, s.watch)
        for seen in (<Seen *>s.seen.data)[:s.seen.count]:
            corner = corner_seen(s, seen.vertex)
            if corner == NO_CORNER or (needs_tree and s.tree.lists[corner].from_goal == NONE):
                continue
            for sense in range(-1, 2, 2):
                if find_open_leg(s.plan, &ends.places[place], 0, s.plan.corners + corner, sense, &leg):
                    (<Arrival *>push(&s.approaches, sizeof(Arrival)))[0] = Arrival(
                        cost_of(ends, place) + leg.length, angle_of(leg.arrives), Room(0.0, 0.0),
                        corner, sense, place, NONE, NONE, False)
    return 0


cdef int is_clear(
    const Search *s, const Corner *a, int a_sense, const Corner *b, int b_sense
) except -1 nogil:
    """The proof of a leg whose corners see each other."""
    cdef Leg leg
    find_leg(s.plan, a, a_sense, b, b_sense, &leg)
    return not blockers_of(s.plan, a, a_sense, b, b_sense, &leg, s.tree.mask, s.tree.mask, s.watch)


cdef inline int prove_approach(const Search *s, const Ends *ends, const Arrival *a) except -1 nogil:
    return is_clear(s, &ends.places[a.parent], 0, s.plan.corners + a.corner, a.sense)


cdef inline double cost_at(const Plan *plan, const Arrival *a, double angle) noexcept nogil:
    """The length so far when a listed arrival has gone on round to an angle, if it can."""
    cdef double turn = turn_from(a.angle, angle, a.sense, plan.slack)
    return a.cost + fabs(turn) * plan.corners[a.corner].radius if turn < a.room.ahead else INFINITY


cdef inline bint is_beaten(const Search *s, const Arrival *a) noexcept nogil:
    """Whether another arrival gets to its place as soon and going the same way, or much sooner."""
    cdef double radius = s.plan.corners[a.corner].radius, turn, cost
    cdef int index = s.tree.lists[a.corner].from_goal
    cdef const Arrival *other
    while index != NONE:
        other = arrival_in(&s.tree.arrivals, index)
        index = other.next
        if other == a:
            continue
        turn = turn_from(other.angle, a.angle, other.sense, 0.0)
        cost = other.cost + turn * radius if turn < other.room.ahead else INFINITY
        if other.sense == a.sense and cost <= a.cost * (1 + 2.0 ** -46):
            return True
        if FULL_TURN - turn < other.room.behind:
            cost = least(cost, other.cost + (FULL_TURN - turn) * radius)
        # Flats make lengths differ from those on true circles, by about a margin at each corner.
        if cost + 64 * (radius - s.plan.radius) < a.cost * (1 - 2.0 ** -40):
            return True
    return False


cdef inline void add_to_list(const Search *s, Arrival *a, int index, int *first) noexcept nogil:
    a.room = room_at(s.plan, s.plan.corners + a.corner, a.angle, a.sense, s.tree.mask)
    a.next, first[0], a.is_proved = first[0], index, True


cdef inline int offer(Search *s, Arrival a, double rest) except -1 nogil:
    """Queue an arrival, given a lower bound on the rest of its way."""
    cdef int index = <int>s.tree.arrivals.count
    if not a.cost + rest < s.best or (a.corner >= 0 and is_beaten(s, &a)):
        return 0
    if a.is_proved and a.corner >= 0:
        add_to_list(s, &a, index, &s.tree.lists[a.corner].from_goal)
    elif a.is_proved:
        s.best = a.cost * (1 + 2.0 ** -50)
    (<Arrival *>push(&s.tree.arrivals, sizeof(Arrival)))[0] = a
    return enqueue(&s.heap, a.cost + rest, 2 * index)


cdef inline int offer_start(Search *s, int parent, int place, double cost, bint is_proved) except -1 nogil:
    return offer(s, Arrival(cost, 0.0, Room(0.0, 0.0), -1 - place, 0, parent, NONE, NONE, is_proved), 0.0)


# With a roadmap

cdef int aim_at_start(Search *s) except -1 nogil:
    """List the start's proved approaches, and note what the landmarks say of them."""
    cdef const Plan *plan = s.plan
    cdef Arrival *a
    cdef int index, port, nearest, landmark
    cdef double cost, rest
    cdef const float *distances
    for landmark in range(LANDMARKS):
        s.low[landmark], s.high[landmark] = 1e31, -1e31
    list_approaches(s, s.start, False)
    for index in range(s.approaches.count):
        a = arrival_in(&s.approaches, index)
        if not prove_approach(s, s.start, a):
            continue
        add_to_list(s, a, index, &s.tree.lists[a.corner].from_start)
        rest, nearest = INFINITY, NONE
        for port in range(plan.corners[a.corner].ports, plan.corners[a.corner + 1].ports):
            cost = cost_at(plan, a, plan.ports[port].angle)
            if cost < rest:
                rest, nearest = cost, port
        if nearest == NONE:
            continue
        s.components |= <uint64_t>1 << (plan.components[nearest] & 63)
        distances, rest = plan.distances + <size_t>nearest * LANDMARKS, least(rest * plan.unit, 1e30)
        for landmark in range(LANDMARKS):
            s.low[landmark] = min(s.low[landmark], distances[landmark] + <float>rest)
            s.high[landmark] = max(s.high[landmark], distances[landmark] - <float>rest)
    for landmark in range(LANDMARKS):
        s.doubt = max(s.doubt, s.low[landmark] * <float>2.0 ** -20)
    return 0


cdef inline double estimate(const Search *s, int corner, int port) noexcept nogil:
    """A lower bound on the way from an arrival to the start.

    That way ends through some port p, and then has a known rest. For each landmark L it is at least
    |d(L, p) - d(L, port)| + rest, and `low` and `high` hold the extremes of that over all p.
    """
    if s.start == NULL:
        return 0.0
    cdef const Corner *c = s.plan.corners + corner
    cdef double direct = distance_between(c.center, s.start.point) - c.radius
    if port == NONE:
        return direct
    if not s.components >> (s.plan.components[port] & 63) & 1:
        return INFINITY
    cdef const float *distances = s.plan.distances + <size_t>port * LANDMARKS
    cdef float bound = 0
    cdef int landmark
    for landmark in range(LANDMARKS):
        bound = max(bound, max(s.low[landmark] - distances[landmark],
                               distances[landmark] - s.high[landmark]))
    return most(direct, (bound * (1 - 2.0 ** -20) - s.doubt) / s.plan.unit)


cdef int leave_goal(Search *s) except -1 nogil:
    cdef Arrival a
    list_approaches(s, &s.tree.goal, False)
    for a in (<Arrival *>s.approaches.data)[:s.approaches.count]:
        offer(s, a, estimate(s, a.corner, NONE))
    return 0


cdef int follow_ports(Search *s, int index) except -1 nogil:
    cdef const Plan *plan = s.plan
    cdef Arrival a = arrival_in(&s.tree.arrivals, index)[0]
    cdef const Arrival *approach
    cdef const Port *mate
    cdef double cost
    cdef Port port
    for port in plan.ports[plan.corners[a.corner].ports:plan.corners[a.corner + 1].ports]:
        if port.sense == a.sense and not port.blockers & s.tree.mask:
            cost, mate = cost_at(plan, &a, port.angle) + port.length, plan.ports + port.mate
            if cost < s.best:
                offer(s, Arrival(cost, mate.angle, a.room, mate.corner, -mate.sense, index, port.mate,
                                 NONE, True), estimate(s, mate.corner, port.mate))
    cdef int other = s.tree.lists[a.corner].from_start
    while other != NONE:
        approach = arrival_in(&s.approaches, other)
        if approach.sense != a.sense:
            offer_start(s, index, approach.parent, cost_at(plan, &a, approach.angle) + approach.cost,
                        True)
        other = approach.next
    return 0


# Without one

cdef int offer_corner(Search *s, int index, Point normal, int vertex) except -1 nogil:
    """Offer the legs from an arrival to a vertex that its corner sees."""
    cdef int corner = corner_seen(s, vertex), sense
    if corner == NO_CORNER:
        return 0
    cdef Arrival a = arrival_in(&s.tree.arrivals, index)[0]
    cdef const Corner *here = corner_of(s.tree, &a)
    cdef const Corner *there = s.plan.corners + corner
    cdef double cost = a.cost
    cdef Leg leg
    for sense in range(-1, 2, 2):
        if not find_open_leg(s.plan, here, a.sense, there, sense, &leg):
            continue
        if a.corner >= 0:
            cost = cost_at(s.plan, &a, angle_of(leg.leaves))
        if cost < INFINITY:
            offer(s, Arrival(cost + leg.length, angle_of(leg.arrives), a.room, corner, sense, index,
                             NONE, NONE, False),
                  distance_between(moved_by(there.center, there.radius, leg.arrives), s.start.point))
    return 0


cdef inline double way_through(const View *view, const Cone *cone, Point target, double unit) noexcept nogil:
    """The least length from the eye, through a cone's part of its edge, to a target."""
    cdef const HalfEdge *edge = view.mesh.edges + cone.edge
    cdef Point right = scaled(unit, from_to(view.eye, place_of(view.mesh, cone.right)))
    cdef Point left = scaled(unit, from_to(view.eye, place_of(view.mesh, cone.left)))
    cdef Point origin = scaled(unit, from_to(view.eye, place_of(view.mesh, edge.origin)))
    cdef Point side = scaled(unit, from_to(place_of(view.mesh, edge.origin), place_of(view.mesh, edge.end)))
    target = scaled(unit, from_to(view.eye, target))
    cdef double height = across(side, from_to(origin, target)), length
    if height < 0:  # a target on the eye's side of the edge is as far as its mirror image
        target = moved_by(target, -2 * height / along(side, side), Point(-side.y, side.x, 0.0))
    if across(right, target) >= 0 and across(left, target) <= 0:
        length = length_of(target)
    else:
        if across(right, target) >= 0 or (across(left, target) > 0 and along(side, from_to(origin, target)) < 0):
            right = left
        right = moved_by(origin, least(most(across(right, origin) / across(side, right), 0.0), 1.0), side)
        length = length_of(right) + distance_between(right, target)
    return length / unit if length < INFINITY else 0.0


cdef inline bint may_lead_on(const Search *s, const View *view, const Waiting *w, const Corner *c) noexcept nogil:
    """After at most half a turn, the next corner is no more than a body's width outside the leg by
    which it arrived. The eye is inside that line, so a cone whose edge is outside it stays so."""
    if not is_open(view, w.cone.edge):
        return False
    cdef const HalfEdge *edge = view.mesh.edges + w.cone.edge
    cdef Point a = from_to(view.eye, place_of(view.mesh, edge.origin))
    cdef Point b = from_to(view.eye, place_of(view.mesh, edge.end))
    cdef double width = 2 * c.radius, tilt = 2 * s.plan.slack
    return (along(w.normal, a) <= width + tilt * (fabs(a.x) + fabs(a.y))
            or along(w.normal, b) <= width + tilt * (fabs(b.x) + fabs(b.y)))


cdef int queue_cone(Search *s, const View *view, const Waiting *w) except -1 nogil:
    """A path is within a radius of this corner and of the next, so it may save three radii."""
    cdef const Arrival *a = arrival_in(&s.tree.arrivals, w.arrival)
    cdef double rest = way_through(view, &w.cone, s.start.point, s.plan.unit)
    cdef int slot = s.free_slot
    if slot == NONE:
        slot = <int>s.waiting.count
        push(&s.waiting, sizeof(Waiting))
    else:
        s.free_slot = (<Waiting *>s.waiting.data)[slot].arrival
    (<Waiting *>s.waiting.data)[slot] = w[0]
    return enqueue(&s.heap, a.cost + rest - 2 * s.plan.radius - corner_of(s.tree, a).radius, 2 * slot + 1)


cdef int follow_cone(Search *s, int slot) except -1 nogil:
    """Take a cone on until it splits in two that both may lead on."""
    cdef Waiting w = (<Waiting *>s.waiting.data)[slot], branch = w
    (<Waiting *>s.waiting.data)[slot].arrival, s.free_slot = s.free_slot, slot
    cdef const Corner *c = corner_of(s.tree, arrival_in(&s.tree.arrivals, w.arrival))
    cdef View view = view_from(s.plan, c.center, s.tree.mask)
    cdef int vertex
    while True:
        vertex = advance(&view, &w.cone, &branch.cone)
        if vertex != NO_VERTEX:
            offer_corner(s, w.arrival, w.normal, vertex)
        tick(s.watch, 4 * CONE_WORK)
        if not may_lead_on(s, &view, &branch, c):
            if not may_lead_on(s, &view, &w, c):
                return 0
        elif may_lead_on(s, &view, &w, c):
            queue_cone(s, &view, &w)
            return queue_cone(s, &view, &branch)
        else:
            w.cone = branch.cone


cdef int look_round(Search *s, int index) except -1 nogil:
    """Offer the start and the nearest vertices to an arrival, and queue its first cones."""
    cdef Arrival a = arrival_in(&s.tree.arrivals, index)[0]
    cdef const Corner *c = corner_of(s.tree, &a)
    cdef View view = view_from(s.plan, c.center, s.tree.mask)
    cdef Waiting w
    cdef Seen seen
    cdef Leg leg
    cdef int place
    cdef Arrival *parent
    w.arrival, w.normal = index, Point(0.0, 0.0, 0.0)
    s.cones.count = s.seen.count = 0
    if a.corner < 0:
        open_view(&view, &s.cones, s.watch)
    else:
        open_fan(&view, c.first_edge, c.last_edge, &s.cones)
        if not c.may_wrap:
            parent = arrival_in(&s.tree.arrivals, a.parent)
            find_leg(s.plan, corner_of(s.tree, parent), parent.sense, c, a.sense, &leg)
            w.normal = leg.arrives
        for place in range(s.start.count):
            if find_open_leg(s.plan, c, a.sense, &s.start.places[place], 0, &leg):
                offer_start(s, index, place, cost_at(s.plan, &a, angle_of(leg.leaves)) + leg.length
                            + cost_of(s.start, place), False)
    list_nearest(&s.cones, &s.seen)
    for seen in (<Seen *>s.seen.data)[:s.seen.count]:
        offer_corner(s, index, w.normal, seen.vertex)
    for place in range(s.cones.count):
        w.cone = (<Cone *>s.cones.data)[place]
        if may_lead_on(s, &view, &w, c):
            queue_cone(s, &view, &w)
    return 0


# With either

cdef int prove(Search *s, const Arrival *a) except -1 nogil:
    cdef const Arrival *parent = arrival_in(&s.tree.arrivals, a.parent)
    cdef const Corner *before = corner_of(s.tree, parent)
    if a.corner >= 0:
        return is_clear(s, before, parent.sense, s.plan.corners + a.corner, a.sense)
    cdef const Corner *start = &s.start.places[-1 - a.corner]  # no cone has seen this
    return (is_clear(s, before, parent.sense, start, 0) and (
        s.plan.radius > 0 or is_straight(s.plan, start.center, before.center, s.tree.mask, s.watch)))


cdef int plant(Search *s) except -1 nogil:
    cdef Tree *tree = s.tree
    cdef size_t size = (s.plan.corner_count + 1) * sizeof(Lists)
    tree.lists = <Lists *>memset(allocate(size), 0xFF, size)  # which is NONE
    cdef int place
    if s.plan.has_roadmap:
        return leave_goal(s)
    for place in range(tree.goal.count):
        look_round(s, place)
    return 0


cdef int add_roots(Tree *tree) except -1 nogil:
    cdef int place
    for place in range(tree.goal.count):
        (<Arrival *>push(&tree.arrivals, sizeof(Arrival)))[0] = Arrival(
            cost_of(&tree.goal, place), 0.0, Room(0.0, 0.0), -1 - place, 0, NONE, NONE, NONE, True)
    return 0


cdef int run(Search *s) except -2 nogil:
    """Returns the arrival at the start, or NONE once there is nowhere left to go."""
    cdef Queued first
    cdef Arrival *a
    cdef int index
    while s.heap.count:
        first = dequeue(&s.heap)
        index = first.item >> 1
        tick(s.watch, ARRIVAL_WORK)
        if first.item & 1:
            follow_cone(s, index)
            continue
        a = arrival_in(&s.tree.arrivals, index)
        if (a.corner >= 0 and is_beaten(s, a)) or not (a.is_proved or prove(s, a)):
            continue
        if a.corner < 0:
            return index
        if not a.is_proved:
            add_to_list(s, a, index, &s.tree.lists[a.corner].from_goal)
        if s.plan.has_roadmap:
            follow_ports(s, index)
        else:
            look_round(s, index)
    return NONE


cdef int find_route(Tree *tree, const Ends *start, Route *route, Watch *watch) except -1 nogil:
    cdef Search s = new_search(tree, start, watch)
    cdef const Arrival *last
    cdef int index
    add_roots(tree)
    try:
        if go_straight(&s, route) or not start.count:
            return 0
        plant(&s)
        if s.plan.has_roadmap:
            aim_at_start(&s)
        index = run(&s)
    finally:
        release_search(&s)
    if index != NONE:
        last = arrival_in(&tree.arrivals, index)
        route[0] = Route(-1 - last.corner, last.parent, last.cost)
    return 0


cdef int grow_tree(Tree *tree, Watch *watch) except -1 nogil:
    cdef Search s = new_search(tree, NULL, watch)
    add_roots(tree)
    try:
        plant(&s)
        run(&s)
    finally:
        release_search(&s)
    return 0


cdef int join_tree(const Tree *tree, const Ends *start, Route *route, Watch *watch) except -1 nogil:
    """Each approach takes the best arrival on its circle. They are then proved, shortest first."""
    cdef Search s = new_search(tree, start, watch)
    cdef const Arrival *other
    cdef Arrival *a
    cdef int index, listed
    cdef double best, cost
    cdef Queued first
    try:
        if go_straight(&s, route):
            return 0
        list_approaches(&s, start, True)
        for index in range(s.approaches.count):
            a, best = arrival_in(&s.approaches, index), INFINITY
            listed = tree.lists[a.corner].from_goal
            while listed != NONE:
                other = arrival_in(&tree.arrivals, listed)
                cost = cost_at(s.plan, other, a.angle) if other.sense != a.sense else INFINITY
                if cost < best:
                    best, a.next = cost, listed
                listed = other.next
            if best < INFINITY:
                enqueue(&s.heap, best + a.cost, index)
        while s.heap.count:
            first = dequeue(&s.heap)
            a = arrival_in(&s.approaches, first.item)
            if prove_approach(&s, start, a):
                route[0] = Route(a.parent, a.next, first.key)
                break
    finally:
        release_search(&s)
    return 0

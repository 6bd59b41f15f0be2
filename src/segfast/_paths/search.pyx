"""A* over legs and arcs for one path, and Dijkstra's algorithm for a field.

With a roadmap, an arrival's next legs are the ports ahead of it on its circle. Without one,
lazy.pyx finds them. A leg that is not of the roadmap is proved only when it comes to the front of
the queue.
"""

from libc.string cimport memset

from segfast._core.buffer cimport push, reserve
from segfast._core.heap cimport Queued, dequeue, least_key
from segfast._core.interrupts cimport Watch, tick
from segfast._core.machine cimport INFINITY, least, most, prefetch
from segfast._core.memory cimport allocate, allocate_zeros, resize
from segfast._paths.angles cimport FULL_TURN, distance_between, turn_from
from segfast._paths.approaches cimport go_straight, is_clear, is_straight, list_approaches
from segfast._paths.flood cimport is_cut_off
from segfast._paths.frontier cimport Search, offer, open_search, release_search
from segfast._paths.landmarks cimport (
    add_to_beacon, clear_beacon, distances_of, may_reach_beacon, way_to_beacon,
)
from segfast._paths.lazy cimport follow_cone, look_round
from segfast._paths.plan cimport Corner, Plan, Port
from segfast._paths.tree cimport (
    NONE, Arrival, Ends, Lists, Route, Tree, add_to_list, arrival_in, corner_of, cost_at, cost_of,
    is_beaten, new_arrival, new_tree,
)

cdef enum:
    USUAL_ARRIVALS = 512  # room for these is made at once, rather than a few at a time
    ARRIVAL_WORK = 128    # in the rough nanoseconds that `tick` counts
    PATIENCE = 2048       # the cones that a lazy search follows before it looks for a quicker way

cdef extern from *:
    const double HURRY "0.0136"  # by how much an arc's polygon may be longer; see tracing.pyx


cdef inline int port_ahead(const Plan *plan, const Arrival *a) noexcept nogil:
    """The first port that an arrival would come to if no wall cut its circle, or NONE.

    It is found by a binary search without branches, for the ports below an angle.
    """
    cdef int first = plan.corners[a.corner].ports, stop = plan.corners[a.corner + 1].ports
    cdef int port = first, count = stop - first
    cdef double angle = a.angle - a.sense * plan.slack
    if count == 0:
        return NONE
    angle += FULL_TURN * ((angle < 0) - (angle > FULL_TURN))
    while count > 1:
        port += (plan.ports[port + count // 2].angle < angle) * (count // 2)
        count -= count // 2
    port += (plan.ports[port].angle < angle) - (a.sense < 0)
    return first if port == stop else stop - 1 if port < first else port


cdef inline double estimate(const Search *s, int port) noexcept nogil:
    """A lower bound on the way from a port to the start."""
    if s.start == NULL:
        return 0.0
    cdef const Corner *c = s.plan.corners + s.plan.ports[port].corner
    return most(distance_between(c.center, s.start.point) - c.radius - s.start.spread,
                way_to_beacon(&s.beacon, s.plan, port))


cdef int join_ends(Search *s) except -1 nogil:
    """Put the start's approaches in their corners' lists, and the goal's in the queue."""
    cdef const Plan *plan = s.plan
    cdef int index, starts, port
    cdef Arrival *a
    cdef const Corner *c
    cdef double turn
    if s.start != NULL:
        list_approaches(s, s.start)
    starts = <int>s.approaches.count
    list_approaches(s, &s.tree.goal)
    # The time goes in waiting for memory, so each loop asks for what the next will need.
    for index in range(s.approaches.count):
        c = plan.corners + arrival_in(&s.approaches, index).corner
        prefetch(plan.cuts + c.cuts)
        for port in range(1, 4):
            prefetch(plan.ports + c.ports + (c[1].ports - c.ports) * port // 4)
    for index in range(s.approaches.count):
        a = arrival_in(&s.approaches, index)
        a.next = port_ahead(plan, a)
        prefetch(distances_of(plan, max(a.next, 0)))
        prefetch(plan.components + max(a.next, 0))
    clear_beacon(&s.beacon)
    for index in range(starts):
        a = arrival_in(&s.approaches, index)
        port = a.next
        add_to_list(s.tree, a, index, &s.tree.lists[a.corner].from_start)
        if port != NONE:
            turn = turn_from(a.angle, plan.ports[port].angle, a.sense, plan.slack)
            if turn < a.room.ahead:
                add_to_beacon(&s.beacon, plan, port, a.cost + turn * plan.corners[a.corner].radius)
    for index in range(starts, s.approaches.count):
        a = arrival_in(&s.approaches, index)
        if s.start == NULL or s.tree.lists[a.corner].from_start != NONE:
            offer(s, a[0], 0.0)
        elif a.next != NONE and may_reach_beacon(&s.beacon, plan, a.next):
            offer(s, a[0], estimate(s, a.next))  # with a cut before that port, it leads nowhere
    return 0


cdef int follow_ports(Search *s, int index) except -1 nogil:
    """Offer the legs that leave an arrival's circle ahead of it, and those to the start."""
    cdef const Plan *plan = s.plan
    cdef Arrival a = arrival_in(&s.tree.arrivals, index)[0]
    cdef int first = plan.corners[a.corner].ports, stop = plan.corners[a.corner + 1].ports
    cdef int place = port_ahead(plan, &a), count = 0, k, _
    cdef const Port *port
    cdef const Port *mate
    cdef double cost
    reserve(&s.chosen, stop - first, sizeof(int))
    cdef int *ahead = <int *>s.chosen.data
    for _ in range(stop - first):
        port = plan.ports + place
        if not turn_from(a.angle, port.angle, a.sense, plan.slack) < a.room.ahead:
            break
        prefetch(plan.ports + port.mate)
        prefetch(distances_of(plan, port.mate))
        ahead[count] = place
        count += (port.sense == a.sense) & (port.blockers & s.tree.mask == 0)
        place += a.sense
        place = first if place == stop else stop - 1 if place < first else place
    for k in range(count):
        port = plan.ports + ahead[k]
        cost, mate = cost_at(plan, &a, port.angle) + port.length, plan.ports + port.mate
        offer(s, new_arrival(cost, mate.angle, mate.corner, -mate.sense, index, True),
              estimate(s, port.mate))
    cdef const Arrival *approach
    place = s.tree.lists[a.corner].from_start
    while place != NONE:
        approach = arrival_in(&s.approaches, place)
        if approach.sense != a.sense:
            cost = cost_at(plan, &a, approach.angle) + approach.cost
            offer(s, new_arrival(cost, 0.0, -1 - approach.parent, 0, index, False), 0.0)
        place = approach.next
    return 0


cdef int prove(const Search *s, const Arrival *a) except -1 nogil:
    cdef const Arrival *parent = arrival_in(&s.tree.arrivals, a.parent)
    cdef const Corner *before = corner_of(s.tree, parent)
    if a.corner >= 0:
        return is_clear(s, before, parent.sense, s.plan.corners + a.corner, a.sense)
    cdef const Corner *start = &s.start.places[-1 - a.corner]  # which no cone need have seen
    return is_clear(s, before, parent.sense, start, 0) and (
        s.plan.radius > 0 or is_straight(s.plan, start.center, before.center, s.tree.mask, s.watch))


cdef int add_roots(Tree *tree) except -1 nogil:
    cdef int place
    for place in range(tree.goal.count):
        (<Arrival *>push(&tree.arrivals, sizeof(Arrival)))[0] = new_arrival(
            cost_of(&tree.goal, place), 0.0, -1 - place, 0, NONE, True)
    return 0


cdef int begin(Search *s) except -1 nogil:
    """Or begin again, from a tree of only its roots."""
    cdef size_t size = (s.plan.corner_count + 1) * sizeof(Lists)
    cdef int place
    s.tree.lists = <Lists *>memset(resize(s.tree.lists, size), 0xFF, size)  # which is NONE
    s.tree.arrivals.count = s.tree.goal.count
    s.heap.count, s.waiting.count, s.free_slot = 0, 0, NONE
    reserve(&s.tree.arrivals, USUAL_ARRIVALS, sizeof(Arrival))
    reserve(&s.heap, USUAL_ARRIVALS, sizeof(Queued))
    if s.plan.has_roadmap:
        return join_ends(s)
    for place in range(s.tree.goal.count):
        look_round(s, place)
    return 0


cdef int run(Search *s, double limit, Py_ssize_t cones) except -3 nogil:
    """Returns the arrival at the start, or NONE if there is no way shorter than the limit. It is
    UNFINISHED after that many cones, unless their number is 0."""
    cdef Queued first
    cdef Arrival *a
    cdef int index
    while s.heap.count and least_key(&s.heap) < limit:
        first = dequeue(&s.heap)
        index = first.item >> 1
        tick(s.watch, ARRIVAL_WORK)
        if first.item & 1:
            follow_cone(s, index)
            cones -= 1
            if cones == 0:
                return UNFINISHED
            continue
        a = arrival_in(&s.tree.arrivals, index)
        if (a.corner >= 0 and is_beaten(s.tree, a)) or not (a.is_proved or prove(s, a)):
            continue
        if a.corner < 0:
            return index
        add_to_list(s.tree, a, index, &s.tree.lists[a.corner].from_goal)
        if s.plan.has_roadmap:
            follow_ports(s, index)
        else:
            look_round(s, index)
    return NONE


cdef int is_shut_in(const Search *s, bint floods_all=False) except -1 nogil:
    """Whether the start is cut off from the goal. A short flood tells only of a small place."""
    return is_cut_off(s, s.plan.mesh.edge_count if floods_all else PATIENCE // 4)


cdef int run_long(Search *s, bint may_hurry, double limit) except -3 nogil:
    """Finish a lazy search that has not ended soon. In an open field, a detour would have it try
    nearly every leg. So if a large wall is in the way, the guide now gives its lower bounds."""
    cdef const Plan *guide = s.plan.guide
    if is_shut_in(s):
        return NONE
    if guide != NULL and not is_straight(guide, s.start.point, s.tree.goal.point, s.tree.mask,
                                         s.watch):
        new_tree(&s.guide, guide, s.tree.mask)
        s.guide.goal = s.start[0]
        grow_tree(&s.guide, s.watch)
        s.guided = <double *>allocate_zeros(s.plan.mesh.vertex_count * sizeof(double))
    if may_hurry and s.plan.radius:
        s.hurry = HURRY
    if s.hurry or s.guided != NULL:
        begin(s)
    cdef int index = run(s, limit, s.plan.mesh.edge_count // 16 + 1)  # as long as a flood
    if index != UNFINISHED:
        return index
    return NONE if is_shut_in(s, True) else run(s, limit, 0)


cdef int find_route(
    Tree *tree, const Ends *start, bint may_hurry, Route *route, Watch *watch
) except -1 nogil:
    cdef Search s
    cdef const Arrival *last
    cdef int index
    open_search(&s, tree, start, watch)
    add_roots(tree)
    try:
        if go_straight(&s, route) or not (start.count and tree.goal.count):
            return 0
        begin(&s)
        index = run(&s, route.length, PATIENCE)
        if index == UNFINISHED:
            index = run_long(&s, may_hurry, route.length)
    finally:
        release_search(&s)
    if index != NONE:
        last = arrival_in(&tree.arrivals, index)
        route[0] = Route(-1 - last.corner, last.parent, last.cost)
    return 0


cdef int try_route(Tree *tree, const Ends *start, Py_ssize_t cones, Watch *watch) except -3 nogil:
    cdef Search s
    open_search(&s, tree, start, watch)
    add_roots(tree)
    try:
        if is_shut_in(&s):
            return NONE
        begin(&s)
        return run(&s, INFINITY, cones)
    finally:
        release_search(&s)


cdef int grow_tree(Tree *tree, Watch *watch) except -1 nogil:
    cdef Search s
    cdef int vertex
    cdef Py_ssize_t index
    cdef const Corner *c
    cdef const Arrival *a
    open_search(&s, tree, NULL, watch)
    add_roots(tree)
    try:
        begin(&s)
        run(&s, INFINITY, 0)
    finally:
        release_search(&s)
    tree.lowest = <double *>allocate(tree.plan.mesh.vertex_count * sizeof(double))
    for vertex in range(tree.plan.mesh.vertex_count):
        tree.lowest[vertex] = INFINITY
    for index in range(tree.goal.count, tree.arrivals.count):
        a = arrival_in(&tree.arrivals, index)
        if a.room.behind:  # it has been listed
            c = tree.plan.corners + a.corner
            tree.lowest[c.vertex] = least(tree.lowest[c.vertex], a.cost - c.radius)
    return 0

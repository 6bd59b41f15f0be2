"""A* over legs and arcs for one path, and Dijkstra's algorithm for a field.

With a roadmap, an arrival's next legs are the ports ahead of it on its circle. Without one, lazy.pyx
finds them. A leg that is not of the roadmap is proved only when it comes to the front of the queue.
"""

from libc.string cimport memset

from segfast._core.buffer cimport Buffer, empty, push, release, reserve
from segfast._core.heap cimport Queued, dequeue, enqueue, least_key
from segfast._core.interrupts cimport tick
from segfast._core.machine cimport INFINITY, least, most
from segfast._core.memory cimport allocate
from segfast._paths.angles cimport angle_of, distance_between, length_of
from segfast._paths.frontier cimport Search, offer, offer_start, open_search, release_search
from segfast._paths.landmarks cimport add_to_beacon, clear_beacon, way_to_beacon
from segfast._paths.lazy cimport follow_cone, is_cut_off, look_round
from segfast._paths.plan cimport (
    NO_CORNER, Corner, Leg, Port, blockers_of, find_leg, find_open_leg, has_sense, senses_for,
    view_for,
)
from segfast._paths.tree cimport (
    NONE, Arrival, Lists, add_to_list, arrival_in, corner_of, cost_at, cost_of, is_beaten,
    new_arrival,
)
from segfast._paths.views cimport Seen, View, is_ghost, is_in_view, list_visible, open_view, way_to
from segfast._query.walls.sight cimport has_passage

cdef enum:
    USUAL_ARRIVALS = 512  # room for these is made at once, rather than a few at a time
    ARRIVAL_WORK = 128    # in the rough nanoseconds that `tick` counts


cdef int is_straight(const Plan *plan, Point a, Point b, uint32_t mask, Watch *watch) except -1 nogil:
    if plan.radius:
        return has_passage(plan.walls, a, b, plan.radius, mask, watch)
    cdef View view = view_for(plan, a, mask, NULL)
    cdef Buffer cones = empty()
    try:
        open_view(&view, &cones, watch)
        return is_in_view(&view, &cones, b, watch)
    finally:
        release(&cones)


cdef int go_straight(const Search *s, Route *route) except -1 nogil:
    """Give a route with no corner, or else none. True if nothing can be shorter, as something might
    than one through a stand-in."""
    cdef const Ends *goal = &s.tree.goal
    cdef int first, last
    cdef Point a, b
    cdef double cost
    route[0] = Route(0, NONE, INFINITY)
    for first in range(s.start.count):
        for last in range(goal.count):
            a, b = s.start.places[first].center, goal.places[last].center
            if is_straight(s.plan, a, b, s.tree.mask, s.watch):
                cost = cost_of(s.start, first) + cost_of(goal, last)
                route[0] = Route(first, last, distance_between(a, b) + cost)
                return cost == 0
    return False


cdef int is_clear(const Search *s, const Corner *a, int a_sense, const Corner *b, int b_sense) except -1 nogil:
    """The proof of a leg whose corners see each other."""
    cdef Leg leg
    find_leg(s.plan, a, a_sense, b, b_sense, &leg)
    return not blockers_of(s.plan, a, a_sense, b, b_sense, &leg, s.tree.mask, s.tree.mask, s.watch)


cdef int look_from(Search *s, const Corner *place, View *view) except -1 nogil:
    view[0] = view_for(s.plan, place.center, s.tree.mask, NULL)
    open_view(view, &s.cones, s.watch)
    list_visible(view, &s.cones, &s.seen, s.watch)
    return 0


cdef inline int add_approaches(
    Search *s, const Ends *ends, int place, int corner, int senses, Buffer *approaches
) except -1 nogil:
    """The unproved legs from a place to a corner that it sees."""
    cdef int sense
    cdef Leg leg
    for sense in range(-1, 2, 2):
        if has_sense(senses, sense) and find_open_leg(s.plan, &ends.places[place], 0,
                                                      s.plan.corners + corner, sense, &leg):
            (<Arrival *>push(approaches, sizeof(Arrival)))[0] = new_arrival(
                cost_of(ends, place) + leg.length, angle_of(leg.arrives), corner, sense, place, False)
    return 0


cdef int list_approaches(Search *s, const Ends *ends) except -1 nogil:
    """Append them all. Most vertices are first dismissed without a branch, over their own list."""
    cdef int place, corner, senses
    cdef Py_ssize_t index, count
    cdef const Corner *c
    cdef View view
    cdef Seen *seen
    for place in range(ends.count):
        look_from(s, &ends.places[place], &view)
        seen, count = <Seen *>s.seen.data, 0
        for index in range(s.seen.count):
            corner = s.plan.corner_at[seen[index].vertex]
            c = s.plan.corners + max(corner, 0)
            senses = senses_for(s.plan, c, way_to(&view, seen[index].vertex), c.radius)
            senses = 0 if is_ghost(&view, seen[index].vertex) else senses
            seen[count] = Seen(corner, senses)
            count += (corner != NO_CORNER) & (senses != 0)
        reserve(&s.approaches, 2 * count, sizeof(Arrival))
        for index in range(count):
            add_approaches(s, ends, place, seen[index].vertex, seen[index].crossed, &s.approaches)
    return 0


cdef inline int port_ahead(const Plan *plan, const Arrival *a, double *cost) noexcept nogil:
    """The first that an arrival comes to, once its room is known, and its cost there; or NONE."""
    cdef int port, first = NONE
    cdef double there
    cost[0] = INFINITY
    for port in range(plan.corners[a.corner].ports, plan.corners[a.corner + 1].ports):
        there = cost_at(plan, a, plan.ports[port].angle)
        if there < cost[0]:
            cost[0], first = there, port
    return first


cdef int join_ends(Search *s) except -1 nogil:
    """Put the start's approaches in their corners' lists, and the goal's in the queue."""
    cdef Py_ssize_t index, count
    cdef Arrival *a
    cdef int port, unused
    cdef double cost, rest
    clear_beacon(&s.beacon)
    if s.start != NULL:
        list_approaches(s, s.start)
    count = s.approaches.count
    for index in range(count):
        a = arrival_in(&s.approaches, index)
        add_to_list(s.tree, a, <int>index, &s.tree.lists[a.corner].from_start)
        port = port_ahead(s.plan, a, &cost)
        if port != NONE:
            add_to_beacon(&s.beacon, s.plan, port, cost)
    list_approaches(s, &s.tree.goal)
    for index in range(count, s.approaches.count):
        a, rest, unused = arrival_in(&s.approaches, index), 0.0, NONE
        if s.start != NULL and s.tree.lists[a.corner].from_start == NONE:
            add_to_list(s.tree, a, NONE, &unused)
            port = port_ahead(s.plan, a, &cost)
            rest = INFINITY if port == NONE else estimate(s, port)
        offer(s, a[0], rest)
    return 0


cdef inline double estimate(const Search *s, int port) noexcept nogil:
    """A lower bound on the way from a port to the start."""
    if s.start == NULL:
        return 0.0
    cdef const Corner *c = s.plan.corners + s.plan.ports[port].corner
    return most(distance_between(c.center, s.start.point) - c.radius,
                way_to_beacon(&s.beacon, s.plan, port))


cdef int follow_ports(Search *s, int index) except -1 nogil:
    cdef const Plan *plan = s.plan
    cdef Arrival a = arrival_in(&s.tree.arrivals, index)[0]
    cdef const Arrival *approach
    cdef const Port *mate
    cdef double cost
    cdef Port port
    for port in plan.ports[plan.corners[a.corner].ports:plan.corners[a.corner + 1].ports]:
        cost, mate = cost_at(plan, &a, port.angle) + port.length, plan.ports + port.mate
        if (port.sense == a.sense) & (port.blockers & s.tree.mask == 0) & (cost < INFINITY):
            offer(s, new_arrival(cost, mate.angle, mate.corner, -mate.sense, index, True),
                  estimate(s, port.mate))
    cdef int other = s.tree.lists[a.corner].from_start
    while other != NONE:
        approach = arrival_in(&s.approaches, other)
        if approach.sense != a.sense:
            offer_start(s, index, approach.parent, cost_at(plan, &a, approach.angle) + approach.cost)
        other = approach.next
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


cdef int run(Search *s, double limit) except -2 nogil:
    """Returns the arrival at the start, or NONE if there is no way shorter than the limit."""
    cdef size_t size = (s.plan.corner_count + 1) * sizeof(Lists)
    cdef Py_ssize_t patience = s.plan.mesh.edge_count // 8  # about what a flood fill costs
    cdef Queued first
    cdef Arrival *a
    cdef int index
    s.tree.lists = <Lists *>memset(allocate(size), 0xFF, size)  # which is NONE
    reserve(&s.tree.arrivals, USUAL_ARRIVALS, sizeof(Arrival))
    reserve(&s.heap, USUAL_ARRIVALS, sizeof(Queued))
    if s.plan.has_roadmap:
        join_ends(s)
    else:
        for index in range(s.tree.goal.count):
            look_round(s, index)
    while s.heap.count and least_key(&s.heap) < limit:
        first = dequeue(&s.heap)
        index = first.item >> 1
        tick(s.watch, ARRIVAL_WORK)
        if first.item & 1:
            follow_cone(s, index)
            patience -= 1
            if patience == 0 and is_cut_off(s):
                break
            continue
        a = arrival_in(&s.tree.arrivals, index)
        if (a.corner >= 0 and is_beaten(s.tree, a)) or not (a.is_proved or prove(s, a)):
            continue
        if a.corner < 0:
            return index
        if not a.is_proved:
            add_to_list(s.tree, a, index, &s.tree.lists[a.corner].from_goal)
        if s.plan.has_roadmap:
            follow_ports(s, index)
        else:
            look_round(s, index)
    return NONE


cdef int find_route(Tree *tree, const Ends *start, Route *route, Watch *watch) except -1 nogil:
    cdef Search s
    cdef const Arrival *last
    cdef int index = NONE
    open_search(&s, tree, start, watch)
    add_roots(tree)
    try:
        if not go_straight(&s, route) and start.count and tree.goal.count:
            index = run(&s, route.length)
    finally:
        release_search(&s)
    if index != NONE:
        last = arrival_in(&tree.arrivals, index)
        route[0] = Route(-1 - last.corner, last.parent, last.cost)
    return 0


cdef int grow_tree(Tree *tree, Watch *watch) except -1 nogil:
    cdef Search s
    cdef int vertex, corner, index
    cdef const Arrival *a
    open_search(&s, tree, NULL, watch)
    add_roots(tree)
    try:
        run(&s, INFINITY)
    finally:
        release_search(&s)
    tree.lowest = <double *>allocate(tree.plan.mesh.vertex_count * sizeof(double))
    for vertex in range(tree.plan.mesh.vertex_count):
        corner, tree.lowest[vertex] = tree.plan.corner_at[vertex], INFINITY
        index = NONE if corner == NO_CORNER else tree.lists[corner].from_goal
        while index != NONE:
            a = arrival_in(&tree.arrivals, index)
            tree.lowest[vertex], index = least(tree.lowest[vertex], a.cost - tree.plan.corners[corner].radius), a.next
    return 0


cdef int try_corner(Search *s, int place, int corner, Route *route) except -1 nogil:
    """Take the best way into the tree by this corner, if it beats the route so far."""
    cdef const Arrival *other
    cdef Arrival a
    cdef Route best
    cdef int index
    cdef double length
    s.approaches.count = 0
    add_approaches(s, s.start, place, corner, 3, &s.approaches)
    for a in (<Arrival *>s.approaches.data)[:s.approaches.count]:
        best, index = route[0], s.tree.lists[corner].from_goal
        while index != NONE:
            other = arrival_in(&s.tree.arrivals, index)
            length = a.cost + cost_at(s.plan, other, a.angle)
            if other.sense != a.sense and length < best.length:
                best = Route(place, index, length)
            index = other.next
        if best.length < route.length and is_clear(s, &s.start.places[place], 0,
                                                   s.plan.corners + corner, a.sense):
            route[0] = best
    return 0


cdef int join_tree(const Tree *tree, const Ends *start, Route *route, Watch *watch) except -1 nogil:
    """Try the corners in view, under a lower bound for each. That with the least goes first."""
    cdef Search s
    cdef View view
    cdef Queued *bounds
    cdef Queued first
    cdef Py_ssize_t index
    cdef int place, vertex
    open_search(&s, tree, start, watch)
    try:
        if go_straight(&s, route):
            return 0
        for place in range(start.count):
            look_from(&s, &start.places[place], &view)
            reserve(&s.heap, s.seen.count + 1, sizeof(Queued))
            bounds, first = <Queued *>s.heap.data, Queued(INFINITY, 0)
            for index in range(s.seen.count):
                vertex = (<Seen *>s.seen.data)[index].vertex
                bounds[index] = Queued(length_of(way_to(&view, vertex)) + tree.lowest[vertex], vertex)
                if bounds[index].key < first.key:
                    first = bounds[index]
            if first.key < route.length and not is_ghost(&view, first.item):
                try_corner(&s, place, s.plan.corner_at[first.item], route)
            for index in range(s.seen.count):  # the heap overwrites the bounds that have been read
                if bounds[index].key < route.length and bounds[index].item != first.item:
                    enqueue(&s.heap, bounds[index].key, bounds[index].item)
            while s.heap.count and least_key(&s.heap) < route.length:
                vertex = dequeue(&s.heap).item
                if not is_ghost(&view, vertex):
                    try_corner(&s, place, s.plan.corner_at[vertex], route)
            s.heap.count = 0
    finally:
        release_search(&s)
    return 0

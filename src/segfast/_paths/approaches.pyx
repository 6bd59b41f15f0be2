"""The legs that leave an end of a path: straight to the other end, or to the corners in view."""

from libc.stdint cimport uint32_t

from segfast._core.buffer cimport Buffer, empty, push, release, reserve
from segfast._core.heap cimport Queued, dequeue, enqueue, least_key
from segfast._core.interrupts cimport Watch
from segfast._core.machine cimport INFINITY
from segfast._exact.shapes cimport Point, same
from segfast._paths.angles cimport angle_of, distance_between, length_of
from segfast._paths.frontier cimport Search, open_search, release_search
from segfast._paths.legs cimport (
    BOTH_SENSES, Leg, blockers_of, find_leg, find_open_leg, has_sense, senses_for, view_for,
)
from segfast._paths.plan cimport Corner, Plan
from segfast._paths.tree cimport (
    NONE, Arrival, Ends, Route, Tree, arrival_in, cost_at, cost_of, new_arrival,
)
from segfast._paths.views cimport Seen, View, is_ghost, is_in_view, list_visible, open_view, way_to
from segfast._query.walls.sight cimport has_passage


cdef int is_straight(
    const Plan *plan, Point a, Point b, uint32_t mask, Watch *watch
) except -1 nogil:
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
    cdef const Ends *goal = &s.tree.goal
    cdef int first, last
    cdef Point a, b
    cdef double length
    route[0] = Route(0, NONE, INFINITY)
    for first in range(s.start.count):
        for last in range(goal.count):
            a, b = s.start.places[first].center, goal.places[last].center
            if is_straight(s.plan, a, b, s.tree.mask, s.watch):
                length = cost_of(s.start, first) + distance_between(a, b) + cost_of(goal, last)
                if length < route.length:
                    route[0] = Route(first, last, length)
                if same(2, a, s.start.point) and same(2, b, goal.point):
                    return True
    return False


cdef int is_clear(
    const Search *s, const Corner *a, int a_sense, const Corner *b, int b_sense
) except -1 nogil:
    cdef Leg leg
    find_leg(s.plan, a, a_sense, b, b_sense, &leg)
    return not blockers_of(s.plan, a, a_sense, b, b_sense, &leg, s.tree.mask, s.tree.mask, s.watch)


cdef int look_from(Search *s, const Corner *place, View *view) except -1 nogil:
    view[0] = view_for(s.plan, place.center, s.tree.mask, NULL)
    open_view(view, &s.cones, s.watch)
    list_visible(view, &s.cones, &s.seen, s.watch)
    return 0


cdef inline int add_approaches(
    Search *s, const Ends *ends, int place, int corner, int senses
) except -1 nogil:
    """The unproved legs from a place to a corner that it sees."""
    cdef int sense
    cdef Leg leg
    for sense in range(-1, 2, 2):
        if has_sense(senses, sense) and find_open_leg(s.plan, &ends.places[place], 0,
                                                      s.plan.corners + corner, sense, &leg):
            (<Arrival *>push(&s.approaches, sizeof(Arrival)))[0] = new_arrival(
                cost_of(ends, place) + leg.length, angle_of(leg.arrives), corner, sense, place,
                False)
    return 0


cdef int list_approaches(Search *s, const Ends *ends) except -1 nogil:
    """Most vertices are dismissed first, without a branch. Each that is left is noted as four times
    its corner, plus its senses."""
    cdef int place, corner, senses
    cdef Py_ssize_t index, count
    cdef const Corner *c
    cdef View view
    cdef Seen seen
    cdef int *chosen
    for place in range(ends.count):
        look_from(s, &ends.places[place], &view)
        reserve(&s.chosen, s.seen.count, sizeof(int))
        chosen, count = <int *>s.chosen.data, 0
        for seen in (<Seen *>s.seen.data)[:s.seen.count]:
            corner = s.plan.corner_at[seen.vertex]
            c = s.plan.corners + max(corner, 0)
            senses = senses_for(s.plan, c, way_to(&view, seen.vertex), c.radius)
            chosen[count] = 4 * corner + senses
            count += (corner >= 0) & (senses != 0) & (not is_ghost(&view, seen.vertex))
        reserve(&s.approaches, 2 * count, sizeof(Arrival))
        for index in range(count):
            add_approaches(s, ends, place, chosen[index] >> 2, chosen[index] & 3)
    return 0


cdef int try_corner(Search *s, int place, int corner, Route *route) except -1 nogil:
    """Take the best way into the tree by this corner, if it beats the route so far."""
    cdef const Arrival *other
    cdef Arrival a
    cdef Route best
    cdef int index
    cdef double length
    s.approaches.count = 0
    add_approaches(s, s.start, place, corner, BOTH_SENSES)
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
                bounds[index].key = length_of(way_to(&view, vertex)) + tree.lowest[vertex]
                bounds[index].item = vertex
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

"""The lazy search, for open fields whose roadmap would be quadratic.

It is in the manner of Polyanya (Cui, Harabor and Grastien, 2017). An arrival's cones of view wait
in the queue, each under the least length that a path through it could have, and offer legs to the
corners that they come to.
"""

from segfast._core.buffer cimport push
from segfast._core.heap cimport enqueue
from segfast._core.interrupts cimport tick
from segfast._core.machine cimport INFINITY, most
from segfast._exact.shapes cimport Point
from segfast._exact.vectors cimport moved_by
from segfast._paths.angles cimport angle_of, distance_between
from segfast._paths.bounds cimport guided_from, guided_through, way_through
from segfast._paths.frontier cimport Search, key_of, offer
from segfast._paths.legs cimport (
    Leg, add_ends_of_runs, blinkers_of, find_leg, find_open_leg, has_sense, senses_for, view_for,
)
from segfast._paths.mesh cimport TRIANGLE_WORK
from segfast._paths.plan cimport Corner
from segfast._paths.tree cimport NONE, Arrival, arrival_in, corner_of, cost_at, cost_of, new_arrival
from segfast._paths.views cimport (
    Blinkers, Cone, Parts, Seen, View, advance, is_ghost, is_squeezed, list_nearest, open_fan,
    open_view, way_to,
)

cdef struct Waiting:  # a cone in the queue
    Cone cone
    int arrival   # whose it is; or in a free slot, the next free one
    Point normal  # for its blinkers


cdef inline int offer_leg(
    Search *s, int index, const Leg *leg, int corner, int sense, double extra
) except -1 nogil:
    """From an arrival to a corner, or with an extra cost to a place of the start."""
    cdef const Arrival *a = arrival_in(&s.tree.arrivals, index)
    cdef double cost = a.cost if a.corner < 0 else cost_at(s.plan, a, angle_of(leg.leaves))
    cdef double rest = 0.0
    if cost == INFINITY:
        return 0
    cdef Arrival made = new_arrival(cost + leg.length + extra, 0.0, corner, sense, index, False)
    cdef const Corner *c
    made.arcs = a.arcs + (cost - a.cost)
    if corner >= 0:
        c, made.angle = s.plan.corners + corner, angle_of(leg.arrives)
        rest = distance_between(moved_by(c.center, c.radius, leg.arrives), s.start.point)
        rest -= s.start.spread
        if s.guided != NULL:
            rest = most(guided_from(s, c.vertex) - c.radius, rest)
    return offer(s, made, rest)


cdef int offer_corner(Search *s, const View *view, int index, int vertex) except -1 nogil:
    """Offer the legs from an arrival to a vertex that its corner sees."""
    cdef int corner = s.plan.corner_at[vertex], sense
    if corner < 0 or is_ghost(view, vertex):
        return 0
    cdef int leaving = arrival_in(&s.tree.arrivals, index).sense
    cdef const Corner *here = corner_of(s.tree, arrival_in(&s.tree.arrivals, index))
    cdef const Corner *there = s.plan.corners + corner
    cdef int senses = senses_for(s.plan, there, way_to(view, vertex), here.radius + there.radius)
    cdef Leg leg
    for sense in range(-1, 2, 2):
        if has_sense(senses, sense) and find_open_leg(s.plan, here, leaving, there, sense, &leg):
            offer_leg(s, index, &leg, corner, sense, 0.0)
    return 0


cdef int queue_cone(Search *s, const View *view, Waiting w) except -1 nogil:
    cdef const Arrival *a = arrival_in(&s.tree.arrivals, w.arrival)
    cdef double rest = way_through(s, view, &w.cone) - s.start.spread
    cdef int slot = s.free_slot
    if s.guided != NULL:
        rest = most(guided_through(s, view, &w.cone), rest)
    if slot == NONE:
        slot = <int>s.waiting.count
        push(&s.waiting, sizeof(Waiting))
    else:
        s.free_slot = (<Waiting *>s.waiting.data)[slot].arrival
    (<Waiting *>s.waiting.data)[slot] = w
    return enqueue(&s.heap, key_of(s, a, rest), 2 * slot + 1)


cdef int follow_cone(Search *s, int slot) except -1 nogil:
    """It goes on until it ends, or splits in two."""
    cdef Waiting w = (<Waiting *>s.waiting.data)[slot]
    (<Waiting *>s.waiting.data)[slot].arrival, s.free_slot = s.free_slot, slot
    cdef const Corner *c = corner_of(s.tree, arrival_in(&s.tree.arrivals, w.arrival))
    cdef Blinkers blinkers = blinkers_of(s.plan, c, w.normal)
    cdef View view = view_for(s.plan, c.center, s.tree.mask, &blinkers)
    cdef Parts parts
    while True:
        advance(&view, w.cone, &parts)
        if parts.is_seen:
            offer_corner(s, &view, w.arrival, parts.seen.vertex)
        tick(s.watch, 4 * TRIANGLE_WORK)
        if view.width:
            parts.has_right = parts.has_right and not is_squeezed(&view, &parts.right)
            parts.has_left = parts.has_left and not is_squeezed(&view, &parts.left)
        if parts.has_right == parts.has_left:
            break
        w.cone = parts.right if parts.has_right else parts.left
    if parts.has_right:
        queue_cone(s, &view, Waiting(parts.right, w.arrival, w.normal))
        queue_cone(s, &view, Waiting(parts.left, w.arrival, w.normal))
    return 0


cdef int look_round(Search *s, int index) except -1 nogil:
    """After at most half a turn, the next corner is within a body's width of the inner side of the
    leg by which it arrived. So that leg's normal serves for its blinkers."""
    cdef Arrival a = arrival_in(&s.tree.arrivals, index)[0]
    cdef const Corner *c = corner_of(s.tree, &a)
    cdef const Arrival *parent
    cdef Point normal = Point(0.0, 0.0, 0.0)
    cdef Leg leg
    cdef int place
    if a.corner >= 0 and not c.may_wrap:
        parent = arrival_in(&s.tree.arrivals, a.parent)
        find_leg(s.plan, corner_of(s.tree, parent), parent.sense, c, a.sense, &leg)
        normal = leg.arrives
    cdef Blinkers blinkers = blinkers_of(s.plan, c, normal)
    cdef View view = view_for(s.plan, c.center, s.tree.mask, &blinkers)
    if a.corner < 0:
        open_view(&view, &s.cones, s.watch)
    else:
        open_fan(&view, c.first_edge, c.last_edge, &s.cones)
        for place in range(s.start.count):
            if find_open_leg(s.plan, c, a.sense, &s.start.places[place], 0, &leg):
                offer_leg(s, index, &leg, -1 - place, 0, cost_of(s.start, place))
    list_nearest(&view, &s.cones, &s.seen)
    add_ends_of_runs(c, &s.seen)
    cdef Seen seen
    cdef Cone cone
    for seen in (<Seen *>s.seen.data)[:s.seen.count]:
        offer_corner(s, &view, index, seen.vertex)
    for cone in (<Cone *>s.cones.data)[:s.cones.count]:
        queue_cone(s, &view, Waiting(cone, index, normal))
    return 0

"""The lazy search, for open fields whose roadmap would be quadratic.

It is in the manner of Polyanya (Cui, Harabor and Grastien, 2017). An arrival's cones of view wait in
the queue, each under the least length that a path through it could have, and offer legs to the
corners that they come to.
"""

from libc.math cimport sqrt
from libc.stdint cimport uint8_t

from segfast._core.buffer cimport Buffer, empty, push, release
from segfast._core.heap cimport enqueue
from segfast._core.interrupts cimport tick
from segfast._core.machine cimport INFINITY, least, most
from segfast._core.memory cimport allocate_zeros, free
from segfast._exact.predicates.walls cimport compare_distance
from segfast._exact.questions cimport LESS
from segfast._exact.shapes cimport Point, Wall, wall_between
from segfast._move.vectors cimport from_to, moved_by, scaled
from segfast._paths.angles cimport across, along, angle_of, distance_between, length_of
from segfast._paths.approaches cimport join_tree
from segfast._paths.frontier cimport key_of, offer
from segfast._paths.mesh cimport NO_EDGE, TRIANGLE_WORK, HalfEdge, Mesh, locate, place_of
from segfast._paths.plan cimport (
    NO_CORNER, Corner, Leg, blinkers_of, end_at, find_leg, find_open_leg, has_sense, senses_for, view_for,
)
from segfast._paths.tree cimport (
    NONE, Arrival, Ends, Route, arrival_in, corner_of, cost_at, cost_of, new_arrival,
)
from segfast._paths.views cimport (
    Blinkers, Cone, Parts, Seen, View, advance, is_ghost, is_squeezed, list_nearest, open_fan,
    open_view, way_to,
)

cdef struct Waiting:  # a cone in the queue
    Cone cone
    int arrival   # whose it is; or in a free slot, the next free one
    Point normal  # for its blinkers


cdef double guided_from(Search *s, int vertex) except -1 nogil:
    """A point's distance from a vertex to the start, among the large walls alone."""
    cdef Ends here
    cdef Route route
    if s.guided[vertex] == 0:
        here.count, here.point = 1, place_of(s.plan.mesh, vertex)
        here.places[0] = end_at(here.point)
        join_tree(&s.guide, &here, &route, s.watch)
        s.guided[vertex] = route.length
    return s.guided[vertex]


cdef inline int offer_leg(
    Search *s, int index, const Leg *leg, int corner, int sense, double extra
) except -1 nogil:
    """From an arrival to a corner, or with an extra cost to a place of the start."""
    cdef const Arrival *a = arrival_in(&s.tree.arrivals, index)
    cdef double cost = a.cost if a.corner < 0 else cost_at(s.plan, a, angle_of(leg.leaves)), rest = 0
    if cost == INFINITY:
        return 0
    cdef Arrival made = new_arrival(cost + leg.length + extra, 0.0, corner, sense, index, False)
    cdef const Corner *c
    made.arcs = a.arcs + (cost - a.cost)
    if corner >= 0:
        c, made.angle = s.plan.corners + corner, angle_of(leg.arrives)
        rest = distance_between(moved_by(c.center, c.radius, leg.arrives), s.start.point)
        if s.guided != NULL:
            rest = most(guided_from(s, c.vertex) - c.radius, rest)
    return offer(s, made, rest)


cdef int offer_corner(Search *s, const View *view, int index, int vertex) except -1 nogil:
    """Offer the legs from an arrival to a vertex that its corner sees."""
    cdef int corner = s.plan.corner_at[vertex], sense
    if corner == NO_CORNER or is_ghost(view, vertex):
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


cdef double guided_through(Search *s, const View *view, const Cone *cone) except? -1 nogil:
    """As `way_through`, from the guide. Along the edge, a distance falls no faster than one walks."""
    cdef const HalfEdge *edge = view.mesh.edges + cone.edge
    cdef Point origin = way_to(view, edge.origin), side = from_to(origin, way_to(view, edge.end))
    cdef double left = least(most(share_of(way_to(view, cone.left), origin, side), 0.0), 1.0)
    cdef double right = most(least(share_of(way_to(view, cone.right), origin, side), 1.0), 0.0)
    cdef double span = length_of(side)
    right = guided_from(s, edge.origin) - right * span + length_of(moved_by(origin, right, side))
    left = guided_from(s, edge.end) - (1 - left) * span + length_of(moved_by(origin, left, side))
    return most(left, right) - 3 * (s.plan.radius + s.plan.margin)


cdef inline double way_through(const Search *s, const View *view, const Cone *cone) noexcept nogil:
    """A lower bound on a path from the eye's circle, by a corner in the cone, to the start."""
    cdef double unit = s.plan.unit
    cdef const HalfEdge *edge = view.mesh.edges + cone.edge
    cdef Point origin = scaled(unit, way_to(view, edge.origin))
    cdef Point side = from_to(origin, scaled(unit, way_to(view, edge.end)))
    cdef Point target = scaled(unit, from_to(view.eye, s.start.point))
    cdef double direct = length_of(target)
    cdef double span, height = across(side, from_to(origin, target))
    if height < 0:  # a target on the eye's side of the edge is as far as its mirror image
        target = moved_by(target, -2 * height / along(side, side), Point(-side.y, side.x, 0.0))
    # The edge runs from left to right. Take the straight line's share of it, within the cone's.
    cdef double share = share_of(target, origin, side)
    share = most(share, share_of(way_to(view, cone.left), origin, side))
    share = least(share, share_of(way_to(view, cone.right), origin, side))
    cdef Point via = moved_by(origin, least(most(share, 0.0), 1.0), side)
    cdef double near = length_of(via), far = distance_between(via, target), length = near + far
    if s.plan.radius:
        span = length_of(side)
        length -= saving((s.plan.radius + s.plan.margin) * unit, near - span, far - span, length - direct)
    return length / unit if length < INFINITY else 0.0


cdef inline double saving(double radius, double near, double far, double detour) noexcept nogil:
    """How much shorter a body's path can be than the lines through the centres of its corners.

    It is within a radius r of both, so it saves 3 r at most. But let the edge be at least `near` from
    the eye and `far` from the target. Then crossing between the circles saves at most 8 r**2 / near.
    Passing beside the second saves r sin(a), where a is the turn there; and that turn makes a detour
    of at least sin(a)**2 min(near, far) / 4. A longer detour than the least saves less than it adds.
    """
    cdef double nearer = least(near, far)
    if not nearer > 4 * radius:
        return 3 * radius
    cdef double ratio = radius / nearer
    return radius * (8 * ratio + least(2 * sqrt(most(detour / nearer, ratio * ratio)), 1.0))


cdef inline double share_of(Point ray, Point origin, Point side) noexcept nogil:
    """Of a side, up to where a ray from the eye crosses it."""
    return across(ray, origin) / across(side, ray)


cdef int queue_cone(Search *s, const View *view, Waiting w) except -1 nogil:
    cdef const Arrival *a = arrival_in(&s.tree.arrivals, w.arrival)
    cdef double rest = way_through(s, view, &w.cone)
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
    cdef Seen seen
    cdef Cone cone
    for seen in (<Seen *>s.seen.data)[:s.seen.count]:
        offer_corner(s, &view, index, seen.vertex)
    for cone in (<Cone *>s.cones.data)[:s.cones.count]:
        queue_cone(s, &view, Waiting(cone, index, normal))
    return 0


cdef inline int is_narrow(const Search *s, int vertex, int first, int second) except -1 nogil:
    """Whether a vertex with a wall is nearer than the body's width to the segment between two."""
    cdef const Mesh *mesh = s.plan.mesh
    cdef Wall wall = wall_between(place_of(mesh, first), place_of(mesh, second))
    return (s.plan.radius > s.plan.margin and mesh.vertices[vertex].layers & s.tree.mask != 0
            and mesh.vertices[first].layers & s.tree.mask != 0
            and compare_distance(place_of(mesh, vertex), &wall,
                                 2 * (s.plan.radius - s.plan.margin)) == LESS)


cdef int enter(const Search *s, int edge, uint8_t *entered, Buffer *stack) except -1 nogil:
    """Cross into a triangle by a half-edge, unless that is a wall or too short for the body."""
    cdef const HalfEdge *e = s.plan.mesh.edges + edge
    if not (edge == NO_EDGE or entered[edge] or e.layers & s.tree.mask
            or is_narrow(s, e.origin, e.end, e.end)):
        entered[edge] = True
        (<int *>push(stack, sizeof(int)))[0] = edge
    return 0


cdef int triangle_at(const Search *s, Point p) except -1 nogil:
    """The first half-edge of one that holds it. Outside the frame, one at the frame will serve."""
    cdef int edge = locate(s.plan.mesh, p, s.watch)
    return (s.plan.mesh.hull[0] if edge == NO_EDGE else edge) // 3 * 3


cdef int is_cut_off(const Search *s, Py_ssize_t steps) except -1 nogil:
    """A body that crosses a triangle with a wall for its third side passes between that wall and
    the opposite vertex. The flood minds those gaps and short sides. It may get through others."""
    cdef const HalfEdge *edges = s.plan.mesh.edges
    cdef const HalfEdge *e
    cdef uint8_t *entered = <uint8_t *>allocate_zeros(s.plan.mesh.edge_count)
    cdef Buffer stack = empty()
    cdef int place, edge, first
    try:
        for place in range(s.start.count):
            first = triangle_at(s, s.start.places[place].center)
            for edge in range(first, first + 3):
                enter(s, edges[edge].twin, entered, &stack)
                entered[edge] = True
        while stack.count:
            if steps == 0:
                return False
            stack.count, steps = stack.count - 1, steps - 1
            e = edges + (<int *>stack.data)[stack.count]
            if not (edges[e.left].layers & s.tree.mask and is_narrow(s, e.end, e.apex, e.origin)):
                enter(s, e.right, entered, &stack)
            if not (edges[e.right].layers & s.tree.mask and is_narrow(s, e.origin, e.end, e.apex)):
                enter(s, e.left, entered, &stack)
            tick(s.watch, 4 * TRIANGLE_WORK)
        for place in range(s.tree.goal.count):
            first = triangle_at(s, s.tree.goal.places[place].center)
            if entered[first] | entered[first + 1] | entered[first + 2]:
                return False
        return True
    finally:
        free(entered)
        release(&stack)

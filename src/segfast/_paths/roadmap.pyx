"""The roadmap: all the legs between corners that no fixed wall blocks, and landmarks to guide A*.

If a leg is clear then its two corners see each other, so the mesh offers the candidates. In an open
field they are quadratic in number. A plan that would pass its budget keeps no roadmap, and its
searches find their legs as they go.

The landmarks are those of Goldberg and Harrelson's ALT. With every door open, the distances of two
ports from a landmark differ by no more than their distance from each other, under any mask.
"""

from libc.stdint cimport uint32_t

from segfast._core.buckets cimport count_item, lay_out_buckets, new_buckets, next_place
from segfast._core.buffer cimport Buffer, empty, push, release
from segfast._core.heap cimport Queued, dequeue, enqueue
from segfast._core.interrupts cimport Watch, lone_watch, tick
from segfast._core.machine cimport INFINITY, least
from segfast._core.memory cimport allocate, allocate_zeros, free
from segfast._core.sorting cimport sort
from segfast._core.union_find cimport root, unite
from segfast._exact.shapes cimport precedes
from segfast._paths.angles cimport angle_of, turn_from
from segfast._paths.mesh cimport Seen, View, list_visible, open_fan
from segfast._paths.plan cimport (
    LANDMARKS, NO_CORNER, Corner, Leg, Plan, Planner, Port, blockers_of, find_open_leg, room_at,
)

from segfast._core.machine import guarded

cdef enum:
    SAMPLE = 61       # every such corner is tried first, so that an open field is told quickly
    STEPS_A_PORT = 8  # the budget is in triangles entered, and allows one port for this many
    NO_PORT = -1
    PORT_WORK = 32    # in the rough nanoseconds that `tick` counts

cdef struct Survey:
    Plan *plan
    Watch watch
    Buffer cones
    Buffer seen
    Buffer ports  # in pairs, as they are found

cdef struct Arcs:  # from a port to its neighbours, counter-clockwise and then clockwise
    int[2] ports   # or NO_PORT
    double[2] lengths


@guarded
def add_roadmap(Planner planner not None, Py_ssize_t budget):
    """Unless finding its legs would enter more triangles than the budget."""
    cdef Survey survey = Survey(&planner.plan, lone_watch(), empty(), empty(), empty())
    try:
        with nogil:
            if find_legs(&survey, budget):
                arrange_ports(survey.plan, &survey.ports, &survey.watch)
                release(&survey.ports)
                place_landmarks(survey.plan, &survey.watch)
                survey.plan.has_roadmap = True
    finally:
        release(&survey.cones)
        release(&survey.seen)
        release(&survey.ports)


cdef Py_ssize_t look_east(Survey *s, const Corner *c) except -1 nogil:
    """Each pair is found from its first corner in dictionary order."""
    cdef View view = View(s.plan.mesh, c.center, s.plan.fixed, s.plan.radius > 0)
    s.seen.count = 0
    open_fan(&view, c.first_edge, c.last_edge, &s.cones)
    return list_visible(&view, &s.cones, True, &s.seen, &s.watch) + s.seen.count


cdef int find_legs(Survey *s, Py_ssize_t budget) except -1 nogil:
    cdef const Plan *plan = s.plan
    cdef Py_ssize_t steps = 0
    cdef int first, second
    cdef Seen seen
    for first in range(plan.corner_count // SAMPLE):
        steps += SAMPLE * look_east(s, plan.corners + first * SAMPLE + SAMPLE // 2)
        if steps >= 2 * budget:
            return False
    steps = 0
    for first in range(plan.corner_count):
        steps += look_east(s, plan.corners + first)
        for seen in (<Seen *>s.seen.data)[:s.seen.count]:
            second = plan.corner_at[seen.vertex]
            if second != NO_CORNER and precedes(2, plan.corners[first].center,
                                                plan.corners[second].center):
                add_legs(s, first, second, seen.crossed if plan.radius == 0 else 0)
        if max(steps, STEPS_A_PORT * s.ports.count) >= budget:
            return False
    return budget > 0


cdef inline int add_legs(Survey *s, int first, int second, uint32_t crossed) except -1 nogil:
    cdef const Plan *plan = s.plan
    cdef const Corner *a = plan.corners + first
    cdef const Corner *b = plan.corners + second
    cdef int a_sense, b_sense, port
    cdef uint32_t blockers
    cdef Leg leg
    for a_sense in range(-1, 2, 2):
        for b_sense in range(-1, 2, 2):
            if not find_open_leg(plan, a, a_sense, b, b_sense, &leg):
                continue
            blockers = crossed | blockers_of(plan, a, a_sense, b, b_sense, &leg, 0xFFFFFFFFU,
                                             plan.fixed, &s.watch)
            if not blockers & plan.fixed:
                port = <int>s.ports.count
                (<Port *>push(&s.ports, sizeof(Port)))[0] = Port(
                    angle_of(leg.leaves), leg.length, first, port + 1, blockers, a_sense)
                (<Port *>push(&s.ports, sizeof(Port)))[0] = Port(
                    angle_of(leg.arrives), leg.length, second, port, blockers, -b_sense)
    return 0


cdef int is_before(const void *first, const void *second, void *context) except -1 nogil:
    return (<const Port *>first).angle < (<const Port *>second).angle


cdef int arrange_ports(Plan *plan, Buffer *found, Watch *watch) except -1 nogil:
    """Group them by corner and sort each group, and then tell each where its mate has gone."""
    cdef Port *pairs = <Port *>found.data
    cdef int *starts = new_buckets(plan.corner_count)
    cdef int corner, port, count = <int>found.count
    try:
        plan.ports = <Port *>allocate((count + 1) * sizeof(Port))
        for port in range(count):
            count_item(starts, pairs[port].corner)
        lay_out_buckets(starts, plan.corner_count)
        for port in range(count):
            plan.ports[next_place(starts, pairs[port].corner)] = pairs[port]
        for corner in range(plan.corner_count):
            sort(plan.ports + starts[corner], starts[corner + 1] - starts[corner], sizeof(Port),
                 is_before, NULL, watch)
            plan.corners[corner + 1].ports = starts[corner + 1]
    finally:
        free(starts)
    for port in range(count):
        pairs[plan.ports[port].mate ^ 1].corner = port
    for port in range(count):
        plan.ports[port].mate = pairs[plan.ports[port].mate].corner
    return 0


cdef int link_arcs(const Plan *plan, Arcs *arcs, int count) except -1 nogil:
    """Join each port to the next on its circle unless a fixed wall is between, and to its mate."""
    cdef const Corner *c
    cdef int port, after
    cdef double turn, angle
    for port in range(count):
        arcs[port].ports[0] = arcs[port].ports[1] = NO_PORT
        plan.components[port] = port
    for port in range(count):
        c, angle = plan.corners + plan.ports[port].corner, plan.ports[port].angle
        after = port + 1 if port + 1 < c[1].ports else c.ports
        turn = turn_from(angle, plan.ports[after].angle, 1, 0.0)
        if after != port and turn < room_at(plan, c, angle, 1, plan.fixed).ahead:
            arcs[port].ports[0], arcs[after].ports[1] = after, port
            arcs[port].lengths[0] = arcs[after].lengths[1] = turn * c.radius
            unite(plan.components, port, after)
        unite(plan.components, port, plan.ports[port].mate)
    for port in range(count):
        plan.components[port] = root(plan.components, port)
    return 0


cdef inline int follow_leg(const Port *port, double cost, double *costs, Buffer *heap) except -1 nogil:
    cost += port.length
    if cost < costs[port.mate]:
        costs[port.mate] = cost
        enqueue(heap, cost, port.mate)
    return 0


cdef int spread(
    const Plan *plan, const Arcs *arcs, double *costs, Buffer *heap, Watch *watch
) except -1 nogil:
    """Dijkstra's algorithm. Arcs are short, so they are followed at once and not queued."""
    cdef Queued first
    cdef int way, port
    cdef double cost
    while heap.count:
        first = dequeue(heap)
        if first.key > costs[first.item]:
            continue
        follow_leg(plan.ports + first.item, first.key, costs, heap)
        for way in range(2):
            port, cost = first.item, first.key
            while arcs[port].ports[way] != NO_PORT:
                cost += arcs[port].lengths[way]
                port = arcs[port].ports[way]
                if not cost < costs[port]:
                    break
                costs[port] = cost
                follow_leg(plan.ports + port, cost, costs, heap)
        tick(watch, 4 * PORT_WORK)
    return 0


cdef int place_landmarks(Plan *plan, Watch *watch) except -1 nogil:
    """Each component's first is its lowest port. Each later one is the farthest from those."""
    cdef int count = plan.corners[plan.corner_count].ports, landmark, port
    cdef int *farthest = NULL  # for each component
    cdef double *costs = NULL
    cdef double *nearest  # each port's distance from its nearest landmark
    cdef Arcs *arcs = NULL
    cdef Buffer heap = empty()
    plan.components = <int *>allocate((count + 1) * sizeof(int))
    plan.distances = <float *>allocate((<size_t>count + 1) * LANDMARKS * sizeof(float))
    try:
        arcs = <Arcs *>allocate((count + 1) * sizeof(Arcs))
        farthest = <int *>allocate((count + 1) * sizeof(int))
        costs = <double *>allocate((2 * <size_t>count + 1) * sizeof(double))
        nearest = costs + count
        link_arcs(plan, arcs, count)
        for port in range(count):
            farthest[port], nearest[port] = port, INFINITY
        for landmark in range(LANDMARKS):
            for port in range(count):
                costs[port] = INFINITY
            for port in range(count):
                if plan.components[port] == port:
                    costs[farthest[port]] = 0.0
                    enqueue(&heap, 0.0, farthest[port])
                    spread(plan, arcs, costs, &heap, watch)
            for port in range(count):
                plan.distances[<size_t>port * LANDMARKS + landmark] = <float>least(
                    costs[port] * plan.unit, 1e30)
                nearest[port] = least(nearest[port], costs[port])
            for port in range(count):
                if nearest[port] > nearest[farthest[plan.components[port]]]:
                    farthest[plan.components[port]] = port
    finally:
        free(arcs)
        free(farthest)
        free(costs)
        release(&heap)
    return 0

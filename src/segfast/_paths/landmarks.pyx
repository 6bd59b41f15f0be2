"""Choosing the landmarks, and measuring each port's distance from them."""

from segfast._core.buffer cimport Buffer, empty, release
from segfast._core.heap cimport Queued, dequeue, enqueue
from segfast._core.interrupts cimport tick
from segfast._core.memory cimport allocate, free
from segfast._core.union_find cimport root, unite
from segfast._paths.angles cimport turn_from
from segfast._paths.plan cimport Corner, Port, room_at

cdef enum:
    PORT_WORK = 16  # in the rough nanoseconds that `tick` counts

cdef struct Measure:  # of one port
    double cost     # from the present landmark
    double arc      # to the next port counter-clockwise; infinite if a fixed wall is between
    double nearest  # the cost from the nearest landmark so far
    int farthest    # for the lowest port of a component, where its next landmark goes

cdef struct Spreading:
    const Plan *plan
    Measure *measures
    double *queued  # for each corner, its least key in the heap
    Buffer heap
    Watch *watch


cdef void link_ports(const Plan *plan, Measure *measures, int count) noexcept nogil:
    cdef const Corner *c
    cdef int port, after
    cdef double turn, angle
    for port in range(count):
        measures[port], plan.components[port] = Measure(INFINITY, INFINITY, INFINITY, port), port
    for port in range(count):
        c, angle = plan.corners + plan.ports[port].corner, plan.ports[port].angle
        after = port + 1 if port + 1 < c[1].ports else c.ports
        turn = turn_from(angle, plan.ports[after].angle, 1, 0.0)
        if turn < room_at(plan, c, angle, 1, plan.fixed).ahead:
            measures[port].arc = turn * c.radius
            unite(plan.components, port, after)
        unite(plan.components, port, plan.ports[port].mate)
    for port in range(count):
        plan.components[port] = root(plan.components, port)


cdef inline int lower(Spreading *s, int port, double cost) except -1 nogil:
    cdef int corner = s.plan.ports[port].corner
    s.measures[port].cost = cost
    if cost < s.queued[corner]:
        s.queued[corner] = cost
        enqueue(&s.heap, cost, corner)
    return 0


cdef inline void go_round(Measure *m, int count) noexcept nogil:
    """Carry the costs of a corner's ports along its arcs, both ways."""
    cdef double cost = INFINITY
    cdef int port, _
    cdef int laps = 1 + (m[count - 1].arc < INFINITY)
    for _ in range(laps):
        for port in range(count):
            m[port].cost = least(m[port].cost, cost)
            cost = m[port].cost + m[port].arc
    cost = INFINITY
    for _ in range(laps):
        for port in range(count - 1, -1, -1):
            cost = least(m[port].cost, cost + m[port].arc)
            m[port].cost = cost


cdef int spread(Spreading *s) except -1 nogil:
    """Dijkstra's algorithm, but queueing corners, which are far fewer than ports. One is queued
    again whenever a leg lowers the cost of one of its ports."""
    cdef const Port *ports = s.plan.ports
    cdef Queued first
    cdef int port, start, stop
    cdef double cost
    while s.heap.count:
        first = dequeue(&s.heap)
        if first.key != s.queued[first.item]:
            continue
        s.queued[first.item] = INFINITY
        start, stop = s.plan.corners[first.item].ports, s.plan.corners[first.item + 1].ports
        go_round(s.measures + start, stop - start)
        for port in range(start, stop):
            cost = s.measures[port].cost + ports[port].length
            if cost < s.measures[ports[port].mate].cost:
                lower(s, ports[port].mate, cost)
        tick(s.watch, PORT_WORK * (stop - start))
    return 0


cdef int place_landmarks(Plan *plan, Watch *watch) except -1 nogil:
    """Each component's first is its lowest port. Each later one is the farthest from those."""
    cdef int count = plan.corners[plan.corner_count].ports, landmark, port, corner
    cdef Spreading s = Spreading(plan, NULL, NULL, empty(), watch)
    cdef Measure *m
    cdef Measure *lowest
    plan.components = <int *>allocate((count + 1) * sizeof(int))
    plan.distances = <float *>allocate((<size_t>count + 1) * LANDMARKS * sizeof(float))
    try:
        m = s.measures = <Measure *>allocate((count + 1) * sizeof(Measure))
        s.queued = <double *>allocate((plan.corner_count + 1) * sizeof(double))
        for corner in range(plan.corner_count):
            s.queued[corner] = INFINITY
        link_ports(plan, m, count)
        for landmark in range(LANDMARKS):
            for port in range(count):
                if plan.components[port] == port:
                    lower(&s, m[port].farthest, 0.0)
                    spread(&s)
            for port in range(count):
                plan.distances[<size_t>port * LANDMARKS + landmark] = <float>least(
                    m[port].cost * plan.unit, 1e30)
                m[port].nearest, m[port].cost = least(m[port].nearest, m[port].cost), INFINITY
            for port in range(count):
                lowest = m + plan.components[port]
                if m[port].nearest > m[lowest.farthest].nearest:
                    lowest.farthest = port
    finally:
        free(s.measures)
        free(s.queued)
        release(&s.heap)
    return 0

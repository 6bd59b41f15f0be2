"""The roadmap: all the legs between corners that no fixed wall blocks.

If a leg is clear then its two corners see each other, so the mesh offers the candidates. In an open
field they are quadratic in number. A plan that would pass its budget keeps no roadmap, and its
searches find their legs as they go.
"""

from libc.stdint cimport uint32_t

from segfast._core.buckets cimport count_item, lay_out_buckets, new_buckets, next_place
from segfast._core.buffer cimport Buffer, empty, push, release
from segfast._core.interrupts cimport Watch, lone_watch
from segfast._core.memory cimport allocate, free
from segfast._core.sorting cimport sort
from segfast._exact.shapes cimport Point, precedes
from segfast._move.vectors cimport from_to
from segfast._paths.angles cimport angle_of
from segfast._paths.landmarks cimport place_landmarks
from segfast._paths.plan cimport (
    NO_CORNER, Corner, Leg, Plan, Planner, Port, blockers_of, find_open_leg, has_sense,
    blinkers_of, senses_for, view_for,
)
from segfast._paths.views cimport Blinkers, Seen, View, list_visible, open_fan

from segfast._core.machine import guarded

cdef enum:
    SAMPLE = 61       # every such corner is tried first, so that an open field is told quickly
    STEPS_A_PORT = 8  # the budget is in triangles entered, and allows one port for this many

cdef struct Survey:
    Plan *plan
    Watch watch
    Buffer cones
    Buffer seen
    Buffer ports  # in pairs, as they are found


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
    cdef Blinkers blinkers = blinkers_of(s.plan, c, Point(-1.0, 0.0, 0.0))
    cdef View view = view_for(s.plan, c.center, s.plan.fixed, &blinkers)
    open_fan(&view, c.first_edge, c.last_edge, &s.cones)
    return list_visible(&view, &s.cones, &s.seen, &s.watch) + s.seen.count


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
    cdef Point way = from_to(a.center, b.center)
    cdef int a_senses = senses_for(plan, a, way, a.radius + b.radius)
    cdef int b_senses = senses_for(plan, b, way, a.radius + b.radius)
    if a_senses * b_senses == 0:
        return 0
    for a_sense in range(-1, 2, 2):
        for b_sense in range(-1, 2, 2):
            if not (has_sense(a_senses, a_sense) & has_sense(b_senses, b_sense)
                    and find_open_leg(plan, a, a_sense, b, b_sense, &leg)):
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

"""The roadmap: all the legs between corners that no fixed wall blocks.

If a leg is clear then its two corners see each other, so the mesh offers the candidates. In an open
field they are quadratic in number. A plan that would pass its budget keeps no roadmap, and its
searches find their legs as they go.
"""

from libc.stdint cimport uint32_t
from libc.string cimport memset

from segfast._core.buckets cimport count_item, lay_out_buckets, new_buckets, next_place
from segfast._core.buffer cimport Buffer, push, release
from segfast._core.interrupts cimport Watch, lone_watch
from segfast._core.machine cimport INFINITY
from segfast._core.memory cimport allocate, free
from segfast._core.sorting cimport sort
from segfast._exact.shapes cimport Point, precedes
from segfast._exact.vectors cimport from_to
from segfast._paths.angles cimport angle_of
from segfast._paths.landmarks cimport place_landmarks
from segfast._paths.legs cimport (
    Leg, add_ends_of_runs, blinkers_of, blockers_of, find_open_leg, has_sense, senses_for, view_for,
)
from segfast._paths.plan cimport Corner, Plan, Planner, Port
from segfast._paths.views cimport Blinkers, Seen, View, list_visible, open_fan

from segfast._core.machine import guarded

cdef enum:
    SAMPLE = 61       # every such corner is tried first, so that an open field is told quickly
    PROOF_STEPS = 32  # a proof takes about as long as a cone does to cross this many triangles
    LANES = 8         # past a corner: on each of its four flats, both ways

cdef struct Candidate:  # a leg from the corner that is being surveyed
    Leg leg
    int corner
    int a_sense
    int b_sense

cdef struct Survey:
    Plan *plan
    Watch watch
    Py_ssize_t steps  # the work so far, in triangles crossed
    Buffer cones
    Buffer seen
    Buffer ports      # in pairs, as they are found
    Candidate[LANES] nearest


@guarded
def add_roadmap(Planner planner not None, Py_ssize_t most_steps, Py_ssize_t most_ports):
    """Unless it would take more work, or more ports, than these."""
    cdef Survey survey
    memset(&survey, 0, sizeof(survey))
    survey.plan, survey.watch = &planner.plan, lone_watch()
    try:
        with nogil:
            if find_legs(&survey, most_steps, most_ports):
                arrange_ports(survey.plan, &survey.ports, &survey.watch)
                release(&survey.ports)
                place_landmarks(survey.plan, &survey.watch)
                survey.plan.has_roadmap = True
    finally:
        release(&survey.cones)
        release(&survey.seen)
        release(&survey.ports)


cdef int find_legs(Survey *s, Py_ssize_t most_steps, Py_ssize_t most_ports) except -1 nogil:
    """False if they are too many. A sample of the corners goes first, and then is done again."""
    cdef int corner, count = s.plan.corner_count
    for corner in range(count // SAMPLE):
        survey_corner(s, corner * SAMPLE + SAMPLE // 2)
        if SAMPLE * s.steps > most_steps or SAMPLE * s.ports.count > most_ports:
            return False
    s.steps = s.ports.count = 0
    for corner in range(count):
        survey_corner(s, corner)
        if s.steps > most_steps or s.ports.count > most_ports:
            return False
    return most_ports > 0


cdef int survey_corner(Survey *s, int first) except -1 nogil:
    """Each pair is found from its first corner in dictionary order, which looks east."""
    cdef const Plan *plan = s.plan
    cdef const Corner *c = plan.corners + first
    cdef Blinkers blinkers = blinkers_of(plan, c, Point(-1.0, 0.0, 0.0))
    cdef View view = view_for(plan, c.center, plan.fixed, &blinkers)
    cdef Seen seen
    cdef int second, k
    open_fan(&view, c.first_edge, c.last_edge, &s.cones)
    s.steps += list_visible(&view, &s.cones, &s.seen, &s.watch)
    add_ends_of_runs(c, &s.seen)
    for k in range(LANES):
        s.nearest[k].leg.length = INFINITY
    for seen in (<Seen *>s.seen.data)[:s.seen.count]:
        second = plan.corner_at[seen.vertex]
        if second >= 0 and precedes(2, c.center, plan.corners[second].center):
            try_pair(s, first, second, seen.crossed if plan.radius == 0 else 0)
    for k in range(LANES):
        if s.nearest[k].leg.length < INFINITY:
            try_leg(s, first, &s.nearest[k], 0)
    return 0


cdef inline int try_pair(Survey *s, int first, int second, uint32_t crossed) except -1 nogil:
    """In a lane exactly as wide as the body, there is a leg to every corner of the other side. Only
    the nearest is kept, since it leads on to the others along the same line."""
    cdef const Plan *plan = s.plan
    cdef const Corner *a = plan.corners + first
    cdef const Corner *b = plan.corners + second
    cdef Point way = from_to(a.center, b.center), normal
    cdef int a_senses = senses_for(plan, a, way, a.radius + b.radius)
    cdef int b_senses = senses_for(plan, b, way, a.radius + b.radius)
    cdef int a_sense, b_sense, lane
    cdef Candidate found
    if a_senses * b_senses == 0:
        return 0
    for a_sense in range(-1, 2, 2):
        for b_sense in range(-1, 2, 2):
            if not (has_sense(a_senses, a_sense) & has_sense(b_senses, b_sense)
                    and find_open_leg(plan, a, a_sense, b, b_sense, &found.leg)):
                continue
            found.corner, found.a_sense, found.b_sense = second, a_sense, b_sense
            normal = found.leg.leaves
            if a_sense == b_sense or not (a.flat and b.flat) or (normal.x and normal.y):
                try_leg(s, first, &found, crossed)
                continue
            lane = 4 * (normal.x == 0) + 2 * (normal.x + normal.y > 0) + (a_sense > 0)
            if found.leg.length < s.nearest[lane].leg.length:
                s.nearest[lane] = found
    return 0


cdef int try_leg(Survey *s, int first, const Candidate *found, uint32_t blockers) except -1 nogil:
    cdef const Plan *plan = s.plan
    cdef const Leg *leg = &found.leg
    cdef int port = <int>s.ports.count
    blockers |= blockers_of(plan, plan.corners + first, found.a_sense, plan.corners + found.corner,
                            found.b_sense, leg, 0xFFFFFFFFU, plan.fixed, &s.watch)
    s.steps += PROOF_STEPS
    if not blockers & plan.fixed:
        (<Port *>push(&s.ports, sizeof(Port)))[0] = Port(
            angle_of(leg.leaves), leg.length, first, port + 1, blockers, found.a_sense)
        (<Port *>push(&s.ports, sizeof(Port)))[0] = Port(
            angle_of(leg.arrives), leg.length, found.corner, port, blockers, -found.b_sense)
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

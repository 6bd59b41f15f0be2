"""A navigator's queries: settle the two ends, search, and trace."""

cimport cython
from libc.stdint cimport uint32_t

from segfast._calls.batch.block cimport Runner, search_by_row
from segfast._calls.batch.driver cimport operation
from segfast._calls.batch.job cimport Subject
from segfast._calls.records cimport new_record
from segfast._core.buffer cimport Buffer, contents, empty, push, release
from segfast._core.interrupts cimport Watch, lone_watch
from segfast._core.machine cimport INFINITY, NAN
from segfast._exact.columns cimport BOUNDED_POINT, FOUND_POINT, MASK, NUMBER, Columns, gives, takes
from segfast._exact.shapes cimport Point, same
from segfast._exact.vectors cimport from_to, moved_by
from segfast._input.points cimport check, read_mask, read_point
from segfast._paths.angles cimport direction_to, distance_between
from segfast._paths.approaches cimport join_tree
from segfast._paths.ends cimport settle
from segfast._paths.legs cimport Leg, find_leg
from segfast._paths.plan cimport Corner, Plan, Planner
from segfast._paths.search cimport UNFINISHED, find_route, grow_tree, try_route
from segfast._paths.tracing cimport trace
from segfast._paths.tree cimport (
    NONE, Arrival, Ends, Route, Tree, arrival_in, corner_of, new_tree, past_frame, release_tree,
)
from segfast._query.walls.sight cimport has_open_line

from segfast._core.machine import guarded

cdef extern from *:
    const double TIE_BREAK "1e-6"  # far above the rounding of a normal, and far below its length

cdef struct Journey:
    Point start
    Point goal
    double mask

cdef struct Step:  # the fields of the public record
    Point point
    double distance

cdef struct Choice:
    double mask
    const Plan *plan


cdef int find_ends(
    const Plan *plan, Point p, uint32_t mask, Ends *ends, Watch *watch
) except -1 nogil:
    """One compiled copy of `settle`."""
    return settle(plan, p, mask, ends, watch)


cdef int find_path(
    const Plan *plan, const Journey *q, Buffer *points, double *length, Watch *watch
) except -1 nogil:
    """The length is infinite if there is none."""
    cdef Tree tree
    cdef Ends start
    cdef Route route
    cdef Py_ssize_t index
    length[0] = INFINITY
    new_tree(&tree, plan, <uint32_t>q.mask)
    find_ends(plan, q.start, tree.mask, &start, watch)
    find_ends(plan, q.goal, tree.mask, &tree.goal, watch)
    try:
        find_route(&tree, &start, True, &route, watch)
        if route.arrival != NONE and trace(&tree, &start, route, False, points, watch):
            length[0] = 0.0
            for index in range(1, points.count):
                length[0] += distance_between((<Point *>points.data)[index - 1],
                                              (<Point *>points.data)[index])
    finally:
        release_tree(&tree)
    return 0


@guarded
def path_between(Planner planner not None, start, goal, uint32_t mask):
    """The bytes of the x, y and z of each point, and the length."""
    cdef Journey q
    cdef Buffer points = empty()
    cdef Watch watch = lone_watch()
    cdef double length
    read_point(start, "start", 2, &q.start)
    read_point(goal, "goal", 2, &q.goal)
    q.mask = mask
    check(distance_columns(), 2, &q)
    try:
        with nogil:
            find_path(&planner.plan, &q, &points, &length, &watch)
        return contents(&points, sizeof(Point)), length
    finally:
        release(&points)


@guarded
def is_found_soon(Planner planner not None, start, goal, Py_ssize_t cones):
    """Whether a lazy search finds a way within so many cones, or None if there is no way."""
    cdef Tree tree
    cdef Ends ends
    cdef Watch watch = lone_watch()
    cdef int found = NONE
    new_tree(&tree, &planner.plan, planner.plan.fixed)
    try:
        find_ends(tree.plan, Point(start[0], start[1], 0.0), tree.mask, &ends, &watch)
        find_ends(tree.plan, Point(goal[0], goal[1], 0.0), tree.mask, &tree.goal, &watch)
        if ends.count and tree.goal.count:
            found = try_route(&tree, &ends, cones, &watch)
    finally:
        release_tree(&tree)
    return None if found == NONE else found != UNFINISHED


def checked_mask(mask):
    return read_mask(mask)


@cython.final
cdef class Planners(Subject):
    """The plans of a batch, for each of its masks in rising order."""

    cdef tuple planners
    cdef Buffer choices

    def __cinit__(self, list masks not None, tuple planners not None):
        self.planners, self.data = planners, &self.choices
        cdef Planner planner
        for mask, planner in zip(masks, planners):
            (<Choice *>push(&self.choices, sizeof(Choice)))[0] = Choice(mask, &planner.plan)

    def __dealloc__(self):
        release(&self.choices)


cdef inline Columns distance_columns() noexcept nogil:
    return Columns("start goal mask", takes(BOUNDED_POINT, BOUNDED_POINT, MASK), gives(NUMBER), 2)


cdef int distance_row(Runner *runner, const void *question, void *answer) except -1 nogil:
    cdef const Journey *q = <const Journey *>question
    cdef const Buffer *choices = <const Buffer *>runner.subject
    cdef const Choice *choice = <const Choice *>choices.data
    cdef Py_ssize_t count = choices.count
    cdef Buffer points = empty()
    while count > 1:  # a binary search
        choice += (choice[count // 2].mask <= q.mask) * (count // 2)
        count -= count // 2
    try:
        find_path(choice.plan, q, &points, <double *>answer, &runner.watch)
    finally:
        release(&points)
    return True


cdef int step_off_corner(
    const Tree *tree, const Ends *start, Route route, Point *target, Watch *watch
) except -1 nogil:
    """A point's next target: its first corner, moved a margin into the open.

    A point that stood on the corner itself, or on a wall on its way there, could leave by the
    wrong side at its next step.
    """
    cdef const Arrival *a = arrival_in(&tree.arrivals, route.arrival)
    cdef const Arrival *parent = arrival_in(&tree.arrivals, a.parent)
    cdef const Corner *c = corner_of(tree, a)
    cdef const Corner *place = &start.places[route.place]
    cdef Leg first, second
    find_leg(tree.plan, place, 0, c, -a.sense, &first)
    find_leg(tree.plan, c, -a.sense, corner_of(tree, parent), -parent.sense, &second)
    # After half a turn the two normals cancel, and the first heading points into the open.
    cdef Point out = moved_by(moved_by(first.arrives, 1.0, second.leaves), TIE_BREAK,
                              direction_to(place.center, c.center))
    out = moved_by(c.center, tree.plan.margin, direction_to(Point(0.0, 0.0, 0.0), out))
    if not has_open_line(tree.plan.walls, start.point, out, tree.mask, watch):
        out = moved_by(start.point, 0.5, from_to(start.point, c.center))  # the leg grazes a wall
        if not has_open_line(tree.plan.walls, start.point, out, tree.mask, watch):
            return 0
    if not same(2, out, start.point):
        target[0] = out
    return 0


cdef int take_step(
    const Tree *tree, const Ends *start, Route route, Step *step, Watch *watch
) except -1 nogil:
    cdef Buffer points = empty()
    step[0] = Step(Point(NAN, NAN, NAN), INFINITY)
    if route.arrival == NONE:
        return False
    if tree.plan.radius and start.count > 1:  # heading for its place, it leaves by the right side
        step[0] = Step(start.places[route.place].center, route.length)
        return True
    route.arrival = past_frame(tree, route.arrival)
    try:
        if not trace(tree, start, route, True, &points, watch):
            return False
        step[0] = Step((<Point *>points.data)[1], route.length)
    finally:
        release(&points)
    if tree.plan.radius == 0 and arrival_in(&tree.arrivals, route.arrival).corner >= 0 and (
            same(2, start.point, start.places[route.place].center)
            or not same(2, step.point, start.places[route.place].center)):
        step_off_corner(tree, start, route, &step.point, watch)
    return True


cdef int find_step(const Tree *field, Point p, Step *step, Watch *watch) except -1 nogil:
    """Without a roadmap a field has no tree, and each step is a search of its own. That must not
    hurry, or a body might turn to and fro between two ways of nearly the same length."""
    cdef Ends start
    cdef Route route
    cdef Tree tree
    find_ends(field.plan, p, field.mask, &start, watch)
    if field.plan.has_roadmap:
        join_tree(field, &start, &route, watch)
        return take_step(field, &start, route, step, watch)
    tree = field[0]
    try:
        find_route(&tree, &start, False, &route, watch)
        return take_step(&tree, &start, route, step, watch)
    finally:
        release_tree(&tree)


cdef inline Columns step_columns() noexcept nogil:
    return Columns("p", takes(BOUNDED_POINT), gives(FOUND_POINT, NUMBER), 2)


cdef int step_row(Runner *runner, const void *question, void *answer) except -1 nogil:
    find_step(<const Tree *>runner.subject, (<const Point *>question)[0], <Step *>answer,
              &runner.watch)
    return True


@cython.final
cdef class GoalTree(Subject):
    """The shortest paths to one goal. `tree_toward` makes one."""

    cdef Tree tree
    cdef Planner planner

    def __dealloc__(self):
        release_tree(&self.tree)

    def __sizeof__(self):
        return self.tree.arrivals.capacity * sizeof(Arrival)


@guarded
def tree_toward(Planner planner not None, goal, uint32_t mask):
    cdef GoalTree made = GoalTree()
    cdef Watch watch = lone_watch()
    cdef Point place
    read_point(goal, "goal", 2, &place)
    check(Columns("goal", takes(BOUNDED_POINT), 0, 2), 2, &place)
    made.planner, made.data = planner, &made.tree
    with nogil:
        new_tree(&made.tree, &planner.plan, mask)
        find_ends(&planner.plan, place, made.tree.mask, &made.tree.goal, &watch)
        if planner.plan.has_roadmap:
            grow_tree(&made.tree, &watch)
    return made


@guarded
def step_from(GoalTree field not None, p):
    cdef Watch watch = lone_watch()
    cdef Point place
    cdef Step step
    read_point(p, "p", 2, &place)
    check(step_columns(), 2, &place)
    return new_record("Step", 2, &step) if find_step(&field.tree, place, &step, &watch) else None


DISTANCE = operation("distance_many", search_by_row(distance_columns(), distance_row))
STEP = operation("step_many", search_by_row(step_columns(), step_row))

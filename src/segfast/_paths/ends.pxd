# Finding the places from which a search can start, for one end of a path. There may be none.

from libc.stdint cimport uint32_t

from segfast._core.interrupts cimport Watch
from segfast._core.machine cimport most
from segfast._exact.predicates.walls cimport is_within
from segfast._exact.shapes cimport Point, same
from segfast._exact.vectors cimport moved_by, scaled
from segfast._grid.cells cimport NO_WALL
from segfast._move.circle cimport move_clear
from segfast._paths.angles cimport compass_point, distance_between
from segfast._paths.plan cimport Plan, end_at
from segfast._paths.tree cimport MOST_ENDS, Ends
from segfast._query.walls.nearest cimport nearest_wall
from segfast._query.walls.sight cimport has_open_line, has_passage

cdef extern from *:
    # In margins. Noding moves a wall by less than NEAR, and stand-ins are well beyond that.
    const double NEAR "0.0625"
    const double STAND_IN "0.25"


cdef inline void add_place(Ends *ends, Point place) noexcept nogil:
    ends.places[ends.count] = end_at(place)
    ends.spread = most(ends.spread, distance_between(ends.point, place))
    ends.count += 1


cdef inline int push_clear(
    const Plan *plan, uint32_t mask, Ends *ends, Watch *watch
) except -1 nogil:
    """For a body that overlaps a wall. If its centre is exactly on one, any side will do, so it
    is pushed with no heading and then with four."""
    cdef bint is_on_wall = nearest_wall(plan.walls, ends.point, 0.0, mask, watch) != NO_WALL
    cdef int quarter, other
    cdef Point place, heading
    for quarter in range(5 if is_on_wall else 1):
        place, heading = ends.point, scaled(quarter > 0, compass_point(4 * quarter + 1))
        if not move_clear(plan.walls, &place, heading, plan.radius, mask, watch):
            continue
        for other in range(ends.count):
            if same(2, place, ends.places[other].center):
                break
        else:
            add_place(ends, place)
    if ends.count == 1:
        ends.point, ends.spread = ends.places[0].center, 0.0
    return 0


cdef inline int add_stand_ins(
    const Plan *plan, uint32_t mask, Ends *ends, Watch *watch
) except -1 nogil:
    """Where noding has bent the walls, a point that is within rounding of one may be on the other
    side of its pieces. So it has stand-ins a little further off, in sight of it."""
    cdef Point p = ends.point, place, last = p
    cdef int wall = nearest_wall(plan.walls, p, NEAR * plan.margin, mask, watch), heading
    if wall == NO_WALL:
        return 0
    if is_within(p, plan.walls.walls + wall, 0.0):
        add_place(ends, p)
    for heading in range(16):
        place = moved_by(p, STAND_IN * plan.margin, compass_point(heading))
        if (ends.count < MOST_ENDS and has_open_line(plan.walls, p, place, mask, watch)
                and nearest_wall(plan.walls, place, NEAR * plan.margin, mask, watch) == NO_WALL
                and (same(2, last, p) or not has_open_line(plan.walls, last, place, mask, watch))):
            add_place(ends, place)
            last = place
    return 0


cdef inline int settle(
    const Plan *plan, Point p, uint32_t mask, Ends *ends, Watch *watch
) except -1 nogil:
    ends.point, ends.count, ends.spread, ends.toll = p, 0, 0.0, 0.0 if plan.radius else 2.0
    if plan.radius and not has_passage(plan.walls, p, p, plan.radius, mask, watch):
        return push_clear(plan, mask, ends, watch)
    if plan.is_bent and not plan.radius:
        add_stand_ins(plan, mask, ends, watch)
    if ends.count == 0:
        add_place(ends, p)
    return 0

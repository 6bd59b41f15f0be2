# Offering walls from the grid, or from a partition where the grid is crowded. The choice changes
# only the time that a search takes.

from libc.float cimport DBL_MAX
from libc.math cimport fabs

from segfast._core.buffer cimport empty, release
from segfast._core.interrupts cimport PATIENCE, has_time, lone_watch
from segfast._core.memory cimport allocate, free
from segfast._exact.arithmetic.bound cimport U
from segfast._grid.cells cimport least, most
from segfast._grid.offers.boxes cimport offer_in_box, offer_on_segment
from segfast._grid.scene cimport Walls

include "partition.pxi"

cdef enum:
    NO_RADIUS = -1
    SAMPLED = 256  # one question in this many is asked beforehand, to weigh a structure
    OFFER_WORK = 16
    PARTING_WORK = 1000  # for each wall and each question, to build a partition and use it


cdef int offer(
    const Walls *scene, const Search *s, Py_ssize_t row, Buffer *found, Watch *watch
) except -1 nogil:
    """Make `found` the walls that may matter to one question, some more than once."""
    cdef const double *p = s.asked + s.stride * row
    cdef double reach
    cdef Box box
    cdef int axis
    found.count = 0
    if s.radius == <int>NO_RADIUS:
        if s.partition.forks.count:
            return descend(&s.partition, 0, (<const Wall *>p)[0], False, s.joints, found, watch)
        return offer_on_segment(scene.grids, <const Wall *>p, found, watch)
    for axis in range(2):
        reach = s.radius + 4 * U * (fabs(p[axis]) + s.radius)  # for the rounding of the sides
        box.lo[axis] = most(p[axis] - reach, -DBL_MAX)
        box.hi[axis] = least(p[axis] + reach, DBL_MAX)
    if s.partition.forks.count:
        return descend(&s.partition, 0, Wall(box.lo[0], box.lo[1], box.hi[0], box.hi[1]),
                       True, True, found, watch)
    return offer_in_box(scene.grids, &box, found, watch)


cdef double work_of(const Walls *scene, const Search *s, Py_ssize_t rows) except -1 nogil:
    """An estimate of the work of all the questions, from a few."""
    cdef Py_ssize_t turn, turns = 4 + rows // SAMPLED
    cdef Buffer found = empty()
    cdef Watch watch = lone_watch()
    watch.work = 0  # no head start, so that a test gets the structure that a user would
    try:
        for turn in range(turns):
            offer(scene, s, drawn(turn, rows), &found, &watch)
            tick(&watch, OFFER_WORK * found.count)
            if not has_time(&watch):
                return <double><int>PATIENCE * rows / (turn + 1)
        return <double>watch.work * rows / turns
    finally:
        release(&found)


cdef int choose_structure(const Walls *scene, Search *s, Py_ssize_t rows) except -1 nogil:
    """Build a partition if the grid would take long, and keep it if it is the quicker."""
    cdef double on_grid = work_of(scene, s, rows) if rows else 0
    if on_grid <= <int>PARTING_WORK * (<double>rows + scene.count):
        return 0
    cdef Watch watch = lone_watch()
    cdef int *everything = <int *>allocate((scene.count + 1) * sizeof(int))
    cdef int wall
    try:
        for wall in range(scene.count):
            everything[wall] = wall
        grow(&s.partition, scene.walls, everything, scene.count, <int>COPIES, 0, &watch)
    finally:
        free(everything)
    if work_of(scene, s, rows) >= on_grid:
        discard(&s.partition)
    return 0


cdef void discard(Partition *tree) noexcept nogil:
    release(&tree.forks)
    release(&tree.listed)

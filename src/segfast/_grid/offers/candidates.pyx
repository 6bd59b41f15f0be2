"""The broad phase of a search for pairs. candidates.pxd has its contract."""

from libc.float cimport DBL_MAX
from libc.math cimport fabs
from libc.stdint cimport uint8_t

from segfast._core.buffer cimport empty, release
from segfast._core.interrupts cimport PATIENCE, has_time, lone_watch, tick
from segfast._core.memory cimport allocate_zeros, free
from segfast._exact.arithmetic.bound cimport U
from segfast._exact.screens.packets cimport PACKET
from segfast._exact.shapes cimport Wall
from segfast._grid.cells cimport NO_WALL, Box, Grid, least, most, packet_count
from segfast._grid.offers.boxes cimport offer_in_box, offer_on_segment
from segfast._grid.offers.bsp cimport build_bsp, offer_from_bsp, release_bsp, sample

cdef enum:
    SAMPLED = 256    # one row in this many is tried beforehand, to estimate a structure's work
    OFFER_WORK = 16
    BSP_WORK = 1000  # for each wall and each row, to build a BSP tree and use it


cdef int offer_to_row(
    const BroadPhase *b, Py_ssize_t row, Buffer *found, Watch *watch
) except -1 nogil:
    cdef const double *p = b.rows + b.stride * row
    cdef double reach
    cdef Box box
    cdef int axis
    found.count = 0
    if b.radius == <int>NO_RADIUS:
        if b.bsp.nodes.count:
            return offer_from_bsp(&b.bsp, 0, (<const Wall *>p)[0], False, b.joints, found, watch)
        return offer_on_segment(b.scene.grids, <const Wall *>p, found, watch)
    for axis in range(2):
        reach = b.radius + 4 * U * (fabs(p[axis]) + b.radius)  # for the rounding of the sides
        box.lo[axis] = most(p[axis] - reach, -DBL_MAX)
        box.hi[axis] = least(p[axis] + reach, DBL_MAX)
    if b.bsp.nodes.count:
        return offer_from_bsp(&b.bsp, 0, Wall(box.lo[0], box.lo[1], box.hi[0], box.hi[1]),
                              True, True, found, watch)
    return offer_in_box(b.scene.grids, &box, found, watch)


cdef double estimate_work(const BroadPhase *b, Py_ssize_t count) except -1 nogil:
    """The work of all the rows, from a sample of them. A slow sample is cut short."""
    cdef Py_ssize_t k, size = 4 + count // SAMPLED
    cdef Buffer found = empty()
    cdef Watch watch = lone_watch()
    watch.work = 0  # no head start, so that a test gets the structure that a user would
    try:
        for k in range(size):
            offer_to_row(b, sample(k, count), &found, &watch)
            tick(&watch, OFFER_WORK * found.count)
            if not has_time(&watch):
                return <double><int>PATIENCE * count / (k + 1)
        return <double>watch.work * count / size
    finally:
        release(&found)


cdef int choose_structure(BroadPhase *b, Py_ssize_t count) except -1 nogil:
    cdef double on_grid = estimate_work(b, count) if count else 0
    if on_grid > <int>BSP_WORK * (<double>count + b.scene.count):
        build_bsp(&b.bsp, b.scene.walls, b.scene.count)
        if estimate_work(b, count) >= on_grid:
            release_bsp(&b.bsp)
    return 0


cdef int list_by_place(const Walls *scene, int *order) except -1 nogil:
    # One flag for each wall, and before them one for NO_WALL, which counts as listed already.
    cdef uint8_t *is_listed = <uint8_t *>allocate_zeros(scene.count + 1)
    is_listed[0] = True
    list_grid(scene.grids, scene.grids, is_listed + 1, order)
    free(is_listed)
    return 0


cdef int *list_grid(const Grid *grids, const Grid *g, uint8_t *is_listed, int *end) noexcept nogil:
    """Write the walls that are not yet listed at the end of the list, and return its new end."""
    end = list_refs(grids, g.strays, g.stray_count, is_listed, end)
    return list_refs(grids, g.refs, PACKET * packet_count(g), is_listed, end)


cdef inline int *list_refs(
    const Grid *grids, const int *refs, Py_ssize_t count, uint8_t *is_listed, int *end
) noexcept nogil:
    cdef int ref
    for ref in refs[:count]:
        if ref < NO_WALL:
            end = list_grid(grids, grids + ~ref, is_listed, end)
        else:
            end[0] = ref
            end += not is_listed[ref]
            is_listed[ref] = True
    return end

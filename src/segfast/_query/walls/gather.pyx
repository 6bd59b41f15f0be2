"""The 2D queries with many answers: the walls on a segment, and the walls in a box.

The grid first offers its candidates into `found`, some of them more than once. Those that the exact
predicates accept then replace them.
"""

from segfast._core.buffer cimport extend
from segfast._core.interrupts cimport tick
from segfast._core.layers cimport sees
from segfast._exact.columns cimport HIGH_CORNER, POINT, Columns, takes
from segfast._exact.predicates.walls cimport against, meets, side_of
from segfast._exact.questions cimport FAILED, MORE, Order, TwoShapes
from segfast._exact.screens.walls cimport Span
from segfast._exact.shapes cimport SEGMENT, Point, Wall, end_of, same, start_of, wall_between
from segfast._grid.cells cimport Box, box_of, overlap
from segfast._grid.offers.boxes cimport offer_in_box, offer_on_segment
from segfast._grid.scene cimport JUDGING, Scene, Walls
from segfast._query.gathering cimport Crossed, Gathering, gather, order_crossed
from segfast._query.walls.entries cimport (
    Arrow, Entry, arrow_of, find_entry, order_at, order_of_parts,
)

from segfast._core.machine import guarded

cdef struct CrossedWall:
    Crossed crossed
    Wall part  # of its entry


cdef int is_met(const Gathering *g, const Wall *wall, Entry *entry) except -1 nogil:
    """Whether the segment, which may be a point, meets a wall, and if so its entry."""
    cdef TwoShapes q = against(g.a, g.b, SEGMENT, wall)
    cdef Arrow ray = arrow_of(g.a, g.b, SEGMENT)
    if same(2, g.a, g.b):
        entry[0] = Entry(Span(0.0, 0.0), wall_between(g.a, g.a))
        return meets(&q)
    return find_entry(&ray, wall, entry) and order_at(&ray, entry, 1.0) != MORE


cdef Order wall_order(
    const Gathering *g, const Crossed *first, const Crossed *second
) except FAILED nogil:
    cdef Arrow ray = arrow_of(g.a, g.b, SEGMENT)
    return order_of_parts(&ray, &(<const CrossedWall *>first).part,
                          &(<const CrossedWall *>second).part)


cdef int search_along(Gathering *g) except -1 nogil:
    cdef const Walls *scene = <const Walls *>g.scene
    cdef Wall segment = wall_between(g.a, g.b)
    cdef CrossedWall met
    cdef Entry entry
    cdef int wall
    offer_on_segment(scene.grids, &segment, &g.found, &g.watch)
    for wall in (<int *>g.found.data)[:g.found.count]:
        if sees(scene.layers, g.mask, wall) and is_met(g, &scene.walls[wall], &entry):
            met = CrossedWall(Crossed(entry.t, wall), entry.part)
            extend(&g.crossed, &met, 1, sizeof(met))
        tick(&g.watch, 4 * JUDGING)
    return order_crossed(g, sizeof(met), wall_order)


@guarded
def walls_along(Scene scene not None, a, b, mask):
    """The walls that a segment meets, in order, as the bytes of C ints."""
    return gather(search_along, scene, Columns("a b", takes(POINT, POINT), 0, 2), a, b, mask)


cdef bint meets_box(const Wall *w, const Box *box) except -1 nogil:
    """Whether the wall's bounds meet the box, and its line has a corner on each side or on it.

    Only two corners need testing: the ends of the diagonal that slopes against the wall.
    """
    cdef Box bounds = box_of(w)
    if not overlap(&bounds, box):
        return False
    cdef int rising = (w.bx > w.ax) == (w.by > w.ay)
    cdef Point left = Point(box.lo[0], box.hi[1] if rising else box.lo[1], 0.0)
    cdef Point right = Point(box.hi[0], box.lo[1] if rising else box.hi[1], 0.0)
    return side_of(start_of(w), end_of(w), left) * side_of(start_of(w), end_of(w), right) <= 0


cdef int search_in_box(Gathering *g) except -1 nogil:
    cdef const Walls *scene = <const Walls *>g.scene
    cdef Box box = Box([g.a.x, g.a.y], [g.b.x, g.b.y])
    cdef Py_ssize_t kept = 0
    cdef int wall
    offer_in_box(scene.grids, &box, &g.found, &g.watch)
    for wall in (<int *>g.found.data)[:g.found.count]:
        (<int *>g.found.data)[kept] = wall
        if sees(scene.layers, g.mask, wall):
            kept += meets_box(&scene.walls[wall], &box)
        tick(&g.watch, JUDGING)
    g.found.count = kept
    return 0


@guarded
def walls_in_box(Scene scene not None, lo, hi, mask):
    """The walls that meet a box, in no order and some more than once, as the bytes of C ints."""
    cdef Columns columns = Columns("lo hi", takes(POINT, HIGH_CORNER), 0, 2)
    return gather(search_in_box, scene, columns, lo, hi, mask)

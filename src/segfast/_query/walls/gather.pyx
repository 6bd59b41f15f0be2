"""The 2D queries with many answers: the walls on a segment, in a box, or near a point.

The grid offers some walls more than once. For a segment or a box it first puts them all in `found`,
and those that the exact predicates accept then replace them.
"""

from segfast._core.buffer cimport extend, push
from segfast._core.interrupts cimport tick
from segfast._core.layers cimport sees
from segfast._exact.columns cimport HIGH_CORNER, POINT, Columns, takes
from segfast._exact.predicates.walls cimport against, distance_order, is_within, meets, side_of
from segfast._exact.questions cimport EQUAL, FAILED, MORE, Closest, Foot, Order, TwoShapes
from segfast._exact.screens.walls cimport Span, distance_span
from segfast._exact.shapes cimport (
    SEGMENT, Point, Wall, end_of, same, same_wall, start_of, wall_between,
)
from segfast._grid.cells cimport Box, box_of, overlap
from segfast._grid.offers.around cimport Around, offer_around
from segfast._grid.offers.boxes cimport offer_in_box, offer_on_segment
from segfast._grid.scene cimport JUDGING, Scene, Walls
from segfast._query.gathering cimport (
    CompareExactly, Crossed, Gathering, Near, gather, gather_near, list_crossed, sort_crossed,
)
from segfast._query.walls.entries cimport (
    Arrow, Entry, arrow_of, find_entry, order_at, order_of_parts,
)
from segfast._query.walls.rounding cimport round_foot

from segfast._core.machine import guarded

cdef struct CrossedWall:
    Crossed crossed
    Wall part  # of its entry, or about a point the whole wall

cdef struct NearSearch:
    Around around
    Gathering *g


cdef int sort_walls(Gathering *g, CompareExactly compare) except -1 nogil:
    return sort_crossed(g, sizeof(CrossedWall), compare)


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
    sort_walls(g, wall_order)
    return list_crossed(g, sizeof(met))


@guarded
def walls_along(Scene scene not None, a, b, mask):
    """The walls that a segment meets, in order, as the bytes of C ints."""
    return gather(search_along, scene, Columns("a b", takes(POINT, POINT), 0, 2), a, b, 0.0, mask)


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
    return gather(search_in_box, scene, columns, lo, hi, 0.0, mask)


cdef int judge_near(Around *around, int index) except -1 nogil:
    cdef Gathering *g = (<NearSearch *>around).g
    cdef const Walls *scene = <const Walls *>g.scene
    cdef const Wall *wall = scene.walls + index
    cdef CrossedWall near = CrossedWall(Crossed(distance_span(g.a, wall), index), wall[0])
    if near.crossed.t.low > g.radius or not sees(scene.layers, g.mask, index):
        return 0
    if near.crossed.t.high <= g.radius or is_within(g.a, wall, g.radius):
        extend(&g.crossed, &near, 1, sizeof(near))
    return tick(&g.watch, 16 * JUDGING)


cdef Order nearness_order(
    const Gathering *g, const Crossed *first, const Crossed *second
) except FAILED nogil:
    cdef const Wall *mine = &(<const CrossedWall *>first).part
    cdef const Wall *other = &(<const CrossedWall *>second).part
    return EQUAL if same_wall(mine, other) else distance_order(g.a, mine, other)


cdef int search_near(Gathering *g) except -1 nogil:
    cdef NearSearch s = NearSearch(Around(g.a, g.radius, judge_near, &g.watch), g)
    cdef const CrossedWall *near
    cdef Closest on
    cdef Py_ssize_t i
    offer_around((<const Walls *>g.scene).grids, &s.around)
    sort_walls(g, nearness_order)
    for i in range(g.crossed.count):
        near = <const CrossedWall *>g.crossed.data + i
        if i == 0 or near.crossed.index != (near - 1).crossed.index:
            round_foot(g.a, &near.part, &on)
            (<Near *>push(&g.found, sizeof(Near)))[0] = Near(
                near.crossed.index, Foot(on.point, on.t, 0.0, on.distance))
        tick(&g.watch, 16 * JUDGING)
    return 0


@guarded
def walls_near(Scene scene not None, p, distance, mask):
    """The walls within a distance of a point, nearest first, as `gather_near` gives them."""
    return gather_near(search_near, scene, 2, p, distance, mask)

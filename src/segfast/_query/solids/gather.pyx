"""Queries with many answers: the triangles or boxes along a segment, and the boxes in a box."""

from libc.stdint cimport uint32_t

from segfast._core.buffer cimport Buffer, contents, empty, release, reserve
from segfast._core.interrupts cimport lone_watch
from segfast._core.layers cimport sees
from segfast._exact.columns cimport HIGH_CORNER, POINT, Columns, takes
from segfast._exact.predicates.solids cimport (
    solid_order, solid_rival_order, solid_span, triangle_is_within,
)
from segfast._exact.questions cimport MORE
from segfast._exact.shapes cimport BOX, Item, Point, Ray, same
from segfast._input.points cimport check, read_mask, read_point
from segfast._tree.nodes cimport Leaf, Search, item_in, same_item
from segfast._tree.offers cimport offer_between, offer_in_box
from segfast._tree.scene cimport Scene, Solids

from segfast._core.machine import guarded

include "segfast/_query/ordering.pxi"

cdef struct Met:
    Span t
    int index
    Item item

cdef struct Gatherer:
    Search search
    const Solids *scene
    Point a  # the ends of a segment, or the corners of a box
    Point b
    uint32_t mask
    Buffer found

cdef struct Sorter:
    Ordering ordering
    const Solids *scene
    Ray ray


cdef inline Ray ray_of(const Gatherer *g) noexcept nogil:
    return Ray(g.a, g.b, True, 1.0, 0.0, False)


cdef inline bint overlaps(const Item *item, Point lo, Point hi) noexcept nogil:
    return (item.box.lo.x <= hi.x and item.box.lo.y <= hi.y and item.box.lo.z <= hi.z
            and lo.x <= item.box.hi.x and lo.y <= item.box.hi.y and lo.z <= item.box.hi.z)


cdef int is_met(const Gatherer *g, const Item *item, Span *t) except -1 nogil:
    cdef Ray ray = ray_of(g)
    t[0] = Span(0.0, 0.0)
    if same(3, g.a, g.b) and g.scene.tree.solid == BOX:
        return overlaps(item, g.a, g.a)
    if same(3, g.a, g.b):
        return triangle_is_within(g.a, &item.triangle, 0.0)
    solid_span(&ray, g.scene.tree.solid, item, t)
    return t.high <= 1 or (t.low <= 1 and solid_order(&ray, g.scene.tree.solid, item, 1.0) != MORE)


cdef int note_met(Search *search, const Leaf *leaf) except -1 nogil:
    cdef Gatherer *g = <Gatherer *>search
    cdef Met *met
    cdef int lane
    reserve(&g.found, leaf.count, sizeof(Met))
    for lane in range(leaf.count):
        met = <Met *>g.found.data + g.found.count
        met.index, met.item = leaf.ids[lane], item_in(leaf, lane, g.scene.tree.solid)
        if sees(g.scene.layers, g.mask, met.index):
            g.found.count += is_met(g, &met.item, &met.t)
    return tick(search.watch, EXACT_WORK)


cdef int note_overlapping(Search *search, const Leaf *leaf) except -1 nogil:
    cdef Gatherer *g = <Gatherer *>search
    cdef Item item
    cdef int lane
    reserve(&g.found, leaf.count, sizeof(int))
    for lane in range(leaf.count):
        item = item_in(leaf, lane, BOX)
        (<int *>g.found.data)[g.found.count] = leaf.ids[lane]
        g.found.count += overlaps(&item, g.a, g.b) & sees(g.scene.layers, g.mask, leaf.ids[lane])
    return 0


cdef Order item_order(
    const Ordering *o, const Crossed *first, const Crossed *second
) except FAILED nogil:
    cdef const Sorter *s = <const Sorter *>o
    cdef const Item *mine = <const Item *>first.item
    cdef const Item *other = <const Item *>second.item
    if same_item(mine, other):
        return EQUAL
    return solid_rival_order(&s.ray, s.scene.tree.solid, mine, other)


cdef int put_in_order(Gatherer *g, Buffer *crossed) except -1 nogil:
    """Replace what was met by its indices, in order."""
    cdef Sorter sorter = Sorter(Ordering(item_order, g.search.watch), g.scene, ray_of(g))
    cdef const Met *met = <const Met *>g.found.data
    cdef Py_ssize_t i
    reserve(crossed, 2 * g.found.count, sizeof(Crossed))
    for i in range(g.found.count):
        (<Crossed *>crossed.data)[i] = Crossed(met[i].t, met[i].index, &met[i].item)
    sort_crossed(&sorter.ordering, <Crossed *>crossed.data, g.found.count)
    for i in range(g.found.count):
        (<int *>g.found.data)[i] = (<Crossed *>crossed.data)[i].index
    return 0


cdef int start(Gatherer *g, Scene scene, Columns columns, a, b, mask) except -1:
    first, second = columns.names.split()
    cdef int dim = read_point(b, second, read_point(a, first, scene.dim, &g.a), &g.b)
    g.scene, g.mask, g.found = &scene.solids, read_mask(mask), empty()
    return check(columns, dim, &g.a)


@guarded
def items_along(Scene scene not None, a, b, mask):
    """The triangles or boxes that a segment meets, in order, as the bytes of C ints."""
    cdef Watch watch = lone_watch()
    cdef Buffer crossed = empty()
    cdef Gatherer g
    start(&g, scene, Columns("a b", takes(POINT, POINT), 0, 0), a, b, mask)
    g.search = Search(1.0, note_met, &watch)
    try:
        with nogil:
            offer_between(&scene.solids.tree, &g.search, g.a, g.b, 0.0)
            put_in_order(&g, &crossed)
        return contents(&g.found, sizeof(int))
    finally:
        release(&g.found)
        release(&crossed)


@guarded
def boxes_in_box(Scene scene not None, lo, hi, mask):
    """The boxes that meet a box, in no order, as the bytes of C ints."""
    cdef Watch watch = lone_watch()
    cdef Gatherer g
    start(&g, scene, Columns("lo hi", takes(POINT, HIGH_CORNER), 0, 0), lo, hi, mask)
    g.search = Search(0.0, note_overlapping, &watch)
    try:
        with nogil:
            offer_in_box(&scene.solids.tree, &g.search, g.a, g.b)
        return contents(&g.found, sizeof(int))
    finally:
        release(&g.found)

"""The 3D queries with many answers: the triangles or boxes on a segment, and the boxes in a box."""

from segfast._core.buffer cimport extend
from segfast._core.interrupts cimport tick
from segfast._core.layers cimport sees
from segfast._exact.columns cimport HIGH_CORNER, POINT, Columns, takes
from segfast._exact.predicates.feet cimport triangle_is_within
from segfast._exact.predicates.solids cimport (
    PREDICATE_WORK, solid_order, solid_rival_order, solid_span,
)
from segfast._exact.questions cimport EQUAL, FAILED, MORE, Order
from segfast._exact.screens.walls cimport Span
from segfast._exact.shapes cimport BOX, Item, Point, Ray, Solid, same
from segfast._query.gathering cimport Crossed, Gathering, gather, order_crossed
from segfast._query.solids.scene cimport Scene, Solids
from segfast._tree.nodes cimport Leaf, Search, item_in, same_item
from segfast._tree.offers cimport offer_between, offer_in_box

from segfast._core.machine import guarded

cdef struct GatherSearch:
    Search search
    Gathering *g

cdef struct CrossedItem:
    Crossed crossed
    Item item  # a copy, since the BVH cannot find a box by its index


cdef inline const Solids *scene_of(const Gathering *g) noexcept nogil:
    return <const Solids *>g.scene


cdef inline Ray ray_of(const Gathering *g) noexcept nogil:
    """From a at t = 0, through b at t = 1."""
    return Ray(g.a, g.b, True, 1.0, 0.0, False)


cdef inline bint overlaps(const Item *item, Point lo, Point hi) noexcept nogil:
    return (item.box.lo.x <= hi.x and item.box.lo.y <= hi.y and item.box.lo.z <= hi.z
            and lo.x <= item.box.hi.x and lo.y <= item.box.hi.y and lo.z <= item.box.hi.z)


cdef int is_met(const Gathering *g, const Item *item, Span *t) except -1 nogil:
    """Whether the segment, which may be a point, meets an item. `t` gets bounds on where."""
    cdef Solid solid = scene_of(g).bvh.solid
    cdef Ray ray = ray_of(g)
    if same(3, g.a, g.b):
        t[0] = Span(0.0, 0.0)
        if solid == BOX:
            return overlaps(item, g.a, g.a)
        return triangle_is_within(g.a, &item.triangle, 0.0)
    solid_span(&ray, solid, item, t)
    return t.high <= 1 or (t.low <= 1 and solid_order(&ray, solid, item, 1.0) != MORE)


cdef int judge_on_segment(Search *search, const Leaf *leaf) except -1 nogil:
    cdef Gathering *g = (<GatherSearch *>search).g
    cdef const Solids *scene = scene_of(g)
    cdef CrossedItem met
    cdef int lane
    for lane in range(leaf.count):
        met.crossed.index, met.item = leaf.ids[lane], item_in(leaf, lane, scene.bvh.solid)
        if sees(scene.layers, g.mask, leaf.ids[lane]) and is_met(g, &met.item, &met.crossed.t):
            extend(&g.crossed, &met, 1, sizeof(met))
    return tick(search.watch, PREDICATE_WORK)


cdef Order item_order(
    const Gathering *g, const Crossed *first, const Crossed *second
) except FAILED nogil:
    cdef const Item *mine = &(<const CrossedItem *>first).item
    cdef const Item *other = &(<const CrossedItem *>second).item
    cdef Ray ray = ray_of(g)
    if same_item(mine, other):
        return EQUAL
    return solid_rival_order(&ray, scene_of(g).bvh.solid, mine, other)


cdef int search_along(Gathering *g) except -1 nogil:
    cdef GatherSearch s = GatherSearch(Search(1.0, judge_on_segment, &g.watch), g)
    offer_between(&scene_of(g).bvh, &s.search, g.a, g.b, 0.0)
    return order_crossed(g, sizeof(CrossedItem), item_order)


@guarded
def items_along(Scene scene not None, a, b, mask):
    """The triangles or boxes that a segment meets, in order, as the bytes of C ints."""
    cdef Columns columns = Columns("a b", takes(POINT, POINT), 0, scene.dim)
    return gather(search_along, scene, columns, a, b, mask)


cdef int judge_in_box(Search *search, const Leaf *leaf) except -1 nogil:
    cdef Gathering *g = (<GatherSearch *>search).g
    cdef Item item
    cdef int lane
    for lane in range(leaf.count):
        item = item_in(leaf, lane, BOX)
        if overlaps(&item, g.a, g.b) and sees(scene_of(g).layers, g.mask, leaf.ids[lane]):
            extend(&g.found, leaf.ids + lane, 1, sizeof(int))
    return 0


cdef int search_in_box(Gathering *g) except -1 nogil:
    cdef GatherSearch s = GatherSearch(Search(0.0, judge_in_box, &g.watch), g)
    return offer_in_box(&scene_of(g).bvh, &s.search, g.a, g.b)


@guarded
def boxes_in_box(Scene scene not None, lo, hi, mask):
    """The boxes that meet a box, in no order, as the bytes of C ints."""
    cdef Columns columns = Columns("lo hi", takes(POINT, HIGH_CORNER), 0, scene.dim)
    return gather(search_in_box, scene, columns, lo, hi, mask)

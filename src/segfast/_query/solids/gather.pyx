"""The 3D queries with many answers: the items on a segment, in a box, or near a point."""

from segfast._core.buffer cimport extend, push
from segfast._core.interrupts cimport tick
from segfast._core.layers cimport sees
from segfast._exact.columns cimport HIGH_CORNER, LENGTH, POINT, Columns, takes
from segfast._exact.features cimport ON_AB, Feature
from segfast._exact.predicates.feet cimport (
    distance_order, feature_of, round_foot, triangle_is_within,
)
from segfast._exact.predicates.solids cimport PREDICATE_WORK, solid_rival_order
from segfast._exact.questions cimport EQUAL, FAILED, Order
from segfast._exact.screens.triangles cimport triangle_distance
from segfast._exact.shapes cimport BOX, TRIANGLE, Cuboid, Item, Ray, Solid
from segfast._input.points cimport read_number
from segfast._query.gathering cimport (
    CompareExactly, Crossed, Gathering, Near, gather, gather_near, list_crossed, sort_crossed,
)
from segfast._query.solids.leaves cimport EdgeFields, as_edges, as_triangle
from segfast._query.solids.meeting cimport meets_box, meets_segment
from segfast._query.solids.scene cimport Scene, Solids
from segfast._tree.nodes cimport Leaf, Search, item_in, same_item, triangle_in
from segfast._tree.offers cimport offer_between, offer_in_box

from segfast._core.machine import guarded

cdef struct GatherSearch:
    Search search
    Gathering *g

cdef struct CrossedItem:
    Crossed crossed
    Item item  # a copy, since the BVH cannot find a box by its index
    Feature feature  # about a point: where the item is nearest


cdef inline const Solids *scene_of(const Gathering *g) noexcept nogil:
    return <const Solids *>g.scene


cdef int sort_items(Gathering *g, CompareExactly compare) except -1 nogil:
    return sort_crossed(g, sizeof(CrossedItem), compare)


cdef int judge_on_segment(Search *search, const Leaf *leaf) except -1 nogil:
    cdef Gathering *g = (<GatherSearch *>search).g
    cdef const Solids *scene = scene_of(g)
    cdef CrossedItem met
    cdef int lane
    for lane in range(leaf.count):
        met.crossed.index, met.item = leaf.ids[lane], item_in(leaf, lane, scene.bvh.solid)
        if (sees(scene.layers, g.mask, leaf.ids[lane])
                and meets_segment(scene.bvh.solid, &met.item, g.a, g.b, g.radius, &met.crossed.t)):
            extend(&g.crossed, &met, 1, sizeof(met))
    return tick(search.watch, PREDICATE_WORK)


cdef Order item_order(
    const Gathering *g, const Crossed *first, const Crossed *second
) except FAILED nogil:
    """Capsules never come here: they are ordered by their rounded t, which their spans hold."""
    cdef const Item *mine = &(<const CrossedItem *>first).item
    cdef const Item *other = &(<const CrossedItem *>second).item
    cdef Ray ray = Ray(g.a, g.b, True, 1.0, 0.0, False)
    if same_item(mine, other):
        return EQUAL
    return solid_rival_order(&ray, scene_of(g).bvh.solid, mine, other)


cdef int search_along(Gathering *g) except -1 nogil:
    cdef GatherSearch s = GatherSearch(Search(1.0, judge_on_segment, &g.watch), g)
    offer_between(&scene_of(g).bvh, &s.search, g.a, g.b, g.radius)
    sort_items(g, item_order)
    return list_crossed(g, sizeof(CrossedItem))


@guarded
def items_along(Scene scene not None, a, b, radius, mask):
    """The items that a segment meets, in order, as the bytes of C ints. `radius` grows capsules."""
    cdef Columns columns = Columns("a b radius", takes(POINT, POINT, LENGTH), 0, scene.dim)
    return gather(search_along, scene, columns, a, b, read_number(radius, "radius"), mask)


cdef int judge_in_box(Search *search, const Leaf *leaf) except -1 nogil:
    cdef Gathering *g = (<GatherSearch *>search).g
    cdef Solid solid = scene_of(g).bvh.solid
    cdef Item item
    cdef int lane
    for lane in range(leaf.count):
        item = item_in(leaf, lane, BOX) if solid == BOX else item_in(leaf, lane, solid)
        if (sees(scene_of(g).layers, g.mask, leaf.ids[lane])
                and meets_box(solid, &item, Cuboid(g.a, g.b), search.watch)):
            extend(&g.found, leaf.ids + lane, 1, sizeof(int))
    return 0


cdef int search_in_box(Gathering *g) except -1 nogil:
    cdef GatherSearch s = GatherSearch(Search(0.0, judge_in_box, &g.watch), g)
    return offer_in_box(&scene_of(g).bvh, &s.search, g.a, g.b)


@guarded
def items_in_box(Scene scene not None, lo, hi, mask):
    """The items that meet a box, in no order, as the bytes of C ints."""
    cdef Columns columns = Columns("lo hi", takes(POINT, HIGH_CORNER), 0, scene.dim)
    return gather(search_in_box, scene, columns, lo, hi, 0.0, mask)


cdef int judge_near(Search *search, const Leaf *leaf) except -1 nogil:
    """As in nearest.pyx, a box is taken as an edge, and an edge as a triangle."""
    cdef Gathering *g = (<GatherSearch *>search).g
    cdef Solid solid = scene_of(g).bvh.solid
    cdef EdgeFields room
    cdef Leaf own = as_edges(leaf, g.a, &room) if solid == BOX else leaf[0]
    cdef CrossedItem near
    cdef int lane
    for lane in range(own.count):
        if not sees(scene_of(g).layers, g.mask, own.ids[lane]):
            continue
        near.item.triangle = triangle_in(&own, lane) if solid == TRIANGLE else as_triangle(&own, lane)
        near.crossed = Crossed(triangle_distance(g.a, near.item.triangle, solid != TRIANGLE),
                               own.ids[lane])
        if near.crossed.t.high <= g.radius or (
                not near.crossed.t.low > g.radius
                and triangle_is_within(g.a, &near.item.triangle, g.radius)):
            near.feature = <Feature>feature_of(g.a, &near.item.triangle)
            extend(&g.crossed, &near, 1, sizeof(near))
    return tick(search.watch, PREDICATE_WORK)


cdef Order nearness_order(
    const Gathering *g, const Crossed *first, const Crossed *second
) except FAILED nogil:
    cdef const CrossedItem *mine = <const CrossedItem *>first
    cdef const CrossedItem *other = <const CrossedItem *>second
    if same_item(&mine.item, &other.item):
        return EQUAL
    return distance_order(g.a, &mine.item.triangle, mine.feature, &other.item.triangle,
                          other.feature)


cdef int search_near(Gathering *g) except -1 nogil:
    cdef GatherSearch s = GatherSearch(Search(g.radius, judge_near, &g.watch), g)
    cdef bint is_mesh = scene_of(g).bvh.solid == TRIANGLE
    cdef const CrossedItem *near
    cdef Near *out
    cdef Py_ssize_t i
    offer_in_box(&scene_of(g).bvh, &s.search, g.a, g.a)
    sort_items(g, nearness_order)
    for i in range(g.crossed.count):
        near, out = <const CrossedItem *>g.crossed.data + i, <Near *>push(&g.found, sizeof(Near))
        out.index = near.crossed.index
        round_foot(g.a, &near.item.triangle, near.feature if is_mesh else ON_AB, &out.foot)
        tick(&g.watch, PREDICATE_WORK)
    return 0


@guarded
def items_near(Scene scene not None, p, distance, mask):
    """The items within a distance of a point, nearest first, as `gather_near` gives them."""
    return gather_near(search_near, scene, scene.dim, p, distance, mask)


boxes_in_box = items_in_box

# Rays and lines of sight among capsules and boxes, for raycast.pyx. A 2D point has z = 0.
#
# A cast keeps the best item so far, with bounds on its t, and judges each offer against that. Only
# the winner's hit is rounded. A line of sight ends at the first item that blocks it.

from libc.stdint cimport uint32_t

from segfast._calls.batch.block cimport Runner
from segfast._core.interrupts cimport tick
from segfast._core.lanes cimport lowest_bit
from segfast._core.layers cimport sees
from segfast._core.machine cimport least
from segfast._exact.columns cimport (
    DIRECTION, FOUND_POINT, INDEX, LENGTH, LIMIT, MASK, NUMBER, POINT, TRUTH, Columns,
    aims_through, given_kind, gives, takes, through_point,
)
from segfast._exact.min_t cimport counts_after, threshold
from segfast._exact.predicates.solid_hits cimport round_edge_hit
from segfast._exact.predicates.solids cimport (
    PREDICATE_WORK, solid_order, solid_rival_order, solid_span,
)
from segfast._exact.questions cimport EQUAL, LESS, MORE, BoxHit, Hit, Order
from segfast._exact.screens.triangles cimport minus
from segfast._exact.screens.walls cimport Span, rounded_from
from segfast._exact.shapes cimport BOX, CAPSULE, Item, Point, Ray, Solid, is_finite, same
from segfast._query.solids.leaves cimport Spans, screen_boxes
from segfast._query.solids.rounding cimport round_box_hit
from segfast._query.solids.scene cimport NO_ITEM, Solids
from segfast._tree.nodes cimport Leaf, Search, item_in, same_item
from segfast._tree.offers cimport Cast, half_step, offer_along, offer_between

cdef struct RayQuestion:  # the columns that every cast starts with
    Point origin
    Point direction
    double max_t
    double mask

cdef struct RaySearch:
    Search search
    const Solids *scene
    Ray ray
    Point step        # for each unit of t, rounded; its parts may be infinite
    double stretch    # 1, or 2 where the BVH was given half of a step that overflows
    double min_t      # or -1 for none
    double earliest   # an item that is first met after this surely counts
    uint32_t mask
    int best          # the index of the first item so far, or NO_ITEM
    Item item         # a copy of that item
    Span t            # bounds on its t; until there is one, both are max_t


cdef inline void take(RaySearch *s, int index, const Item *item, Span t) noexcept nogil:
    """Make an item the best so far, and stop looking beyond it."""
    s.best, s.item, s.t = index, item[0], Span(t.low, least(t.high, s.t.high))
    s.search.reach = s.stretch * rounded_from(s.t.high).high  # a capsule's t has been rounded


cdef inline int is_after_min_t(const RaySearch *s, const Item *item, Span t) except -1 nogil:
    if s.min_t < 0 or t.low > s.earliest:
        return True
    return t.high >= s.earliest and counts_after(
        s.min_t, solid_order(&s.ray, s.scene.bvh.solid, item, s.earliest))


cdef inline int judge_exactly(RaySearch *s, int index, const Item *item) except -1 nogil:
    """Take an item if the ray first meets it after min_t, and before max_t or the best so far.

    Each comparison tries tight bounds on its t first, and needs a predicate only if they overlap.
    """
    cdef Solid solid = s.scene.bvh.solid
    cdef Order order = EQUAL
    cdef Span t
    if s.best != NO_ITEM and same_item(item, &s.item):
        s.best = min(s.best, index)
        return 0
    tick(s.search.watch, PREDICATE_WORK)
    solid_span(&s.ray, solid, item, &t)
    if not t.low <= s.t.high:  # it is later, or a miss, whose bounds are NaN
        return 0
    if not is_after_min_t(s, item, t):
        return 0
    if s.best == NO_ITEM:
        if t.high > s.ray.max_t and solid_order(&s.ray, solid, item, s.ray.max_t) == MORE:
            return 0
    elif t.high >= s.t.low:
        if not t.low == t.high == s.t.low == s.t.high:
            order = solid_rival_order(&s.ray, solid, item, &s.item)
        if order == MORE or (order == EQUAL and index > s.best):
            return 0
    take(s, index, item, t)
    return 0


cdef inline Cast start_search(
    RaySearch *s, Runner *runner, const RayQuestion *q, double min_t
) noexcept nogil:
    """Prepare a search with no radius. The caller must then set its judge."""
    s.ray = Ray(q.origin, q.direction, aims_through(runner.columns), q.max_t, 0.0, False)
    s.scene, s.mask = <const Solids *>runner.subject, <uint32_t>q.mask
    s.min_t, s.earliest = min_t, threshold(min_t) if min_t > 0 else 0.0
    s.best, s.t = NO_ITEM, Span(q.max_t, q.max_t)
    s.step = minus(q.direction, q.origin) if s.ray.through else q.direction
    s.stretch = 1.0 if is_finite(3, s.step) else 2.0
    s.search.reach, s.search.watch = s.stretch * q.max_t, &runner.watch
    return Cast(&s.search, q.origin, s.step if s.stretch == 1 else half_step(q.origin, q.direction))


cdef inline int finds_item(const RaySearch *s, Cast cast, double *index) except -1 nogil:
    """Run a search by itself, and give the index of what it finds."""
    offer_along(&s.scene.bvh, cast, s.ray.radius)
    index[0] = s.best
    return s.best != NO_ITEM


# Capsules, which are edges with a radius

cdef struct EdgeQuestion:
    RayQuestion ray
    double radius
    double min_t  # unused, if the columns do not have it

cdef struct EdgeAnswer:
    double index
    Hit hit


cdef inline Columns edge_columns(int dim, bint has_min_t, bint through) noexcept nogil:
    cdef Columns c = Columns(
        "origin direction max_t mask radius", takes(POINT, DIRECTION, LIMIT, MASK, LENGTH),
        gives(INDEX, NUMBER, NUMBER, FOUND_POINT, FOUND_POINT), dim)
    if has_min_t:
        c.names = "origin direction max_t mask radius min_t"
        c.given = takes(POINT, DIRECTION, LIMIT, MASK, LENGTH, LENGTH)
    return through_point(c) if through else c


cdef inline int judge_capsules(Search *search, const Leaf *leaf) except -1 nogil:
    """Capsules have no screen of their own."""
    cdef RaySearch *s = <RaySearch *>search
    cdef Item item
    cdef int lane
    for lane in range(leaf.count):
        item = item_in(leaf, lane, CAPSULE)
        if sees(s.scene.layers, s.mask, leaf.ids[lane]):
            judge_exactly(s, leaf.ids[lane], &item)
    return 0


cdef inline int cast_on_edges(Runner *runner, const void *question, void *answer) except -1 nogil:
    cdef const EdgeQuestion *q = <const EdgeQuestion *>question
    cdef EdgeAnswer *out = <EdgeAnswer *>answer
    cdef RaySearch s
    cdef double min_t = q.min_t if given_kind(runner.columns, 5) == LENGTH else -1.0
    cdef Cast cast = start_search(&s, runner, &q.ray, min_t)
    s.search.judge, s.ray.radius = judge_capsules, q.radius
    if not finds_item(&s, cast, &out.index):
        return False
    round_edge_hit(&s.ray, &s.item.capsule, &out.hit)
    return True


# Boxes

cdef struct BoxQuestion:
    RayQuestion ray
    double min_t  # unused, if the columns do not have it

cdef struct BoxAnswer:
    double index
    BoxHit hit


cdef inline Columns box_columns(int dim, bint has_min_t, bint through) noexcept nogil:
    cdef Columns c = Columns("origin direction max_t mask", takes(POINT, DIRECTION, LIMIT, MASK),
                             gives(INDEX, NUMBER, NUMBER, FOUND_POINT, FOUND_POINT), dim)
    if has_min_t:
        c.names = "origin direction max_t mask min_t"
        c.given = takes(POINT, DIRECTION, LIMIT, MASK, LENGTH)
    return through_point(c) if through else c


cdef inline int judge_boxes(Search *search, const Leaf *leaf) except -1 nogil:
    cdef RaySearch *s = <RaySearch *>search
    cdef Spans t
    cdef unsigned lanes = screen_boxes(leaf, s.ray.origin, s.step, s.t.high, &t)
    cdef Item item
    cdef int lane
    while lanes:
        lane, lanes = lowest_bit(lanes), lanes & (lanes - 1)
        if (t.low[lane] > s.t.high or t.high[lane] < s.min_t
                or not sees(s.scene.layers, s.mask, leaf.ids[lane])):
            continue
        item = item_in(leaf, lane, BOX)
        if t.low[lane] > s.earliest and t.high[lane] < s.t.low:
            take(s, leaf.ids[lane], &item, Span(t.low[lane], t.high[lane]))
        else:
            judge_exactly(s, leaf.ids[lane], &item)
    return 0


cdef inline int cast_on_boxes(Runner *runner, const void *question, void *answer) except -1 nogil:
    cdef const BoxQuestion *q = <const BoxQuestion *>question
    cdef BoxAnswer *out = <BoxAnswer *>answer
    cdef RaySearch s
    cdef double min_t = q.min_t if given_kind(runner.columns, 4) == LENGTH else -1.0
    s.search.judge = judge_boxes
    if not finds_item(&s, start_search(&s, runner, &q.ray, min_t), &out.index):
        return False
    round_box_hit(&s.ray, &s.item.box, &out.hit)
    return True


# Sight, for both

cdef struct SightQuestion:
    Point a
    Point b
    double mask

cdef struct SightSearch:
    Search search  # its reach is negative once the line is blocked
    const Solids *scene
    const SightQuestion *q


cdef inline Columns sight_columns(int dim) noexcept nogil:
    return Columns("a b mask", takes(POINT, POINT, MASK), gives(TRUTH), dim)


cdef inline int blocks(Point a, Point b, Solid solid, const Item *item) except -1 nogil:
    """An item is convex, so it blocks if a ray from each end meets it before the other end."""
    cdef Ray ray = Ray(a, b, True, 1.0, 0.0, False)
    cdef Span t
    for _ in range(2):
        solid_span(&ray, solid, item, &t)
        if not (t.high < 1 or (t.low <= 1 and solid_order(&ray, solid, item, 1.0) == LESS)):
            return False
        ray.origin, ray.direction = b, a
    return True


cdef inline int judge_blockers(Search *search, const Leaf *leaf) except -1 nogil:
    cdef SightSearch *s = <SightSearch *>search
    cdef Solid solid = s.scene.bvh.solid
    cdef unsigned lanes = (1u << leaf.count) - 1
    cdef Spans t
    cdef Item item
    cdef int lane
    if solid == BOX:
        lanes = screen_boxes(leaf, s.q.a, minus(s.q.b, s.q.a), 1.0, &t)
    while lanes and search.reach >= 0:
        lane, lanes = lowest_bit(lanes), lanes & (lanes - 1)
        if sees(s.scene.layers, <uint32_t>s.q.mask, leaf.ids[lane]):
            item = item_in(leaf, lane, solid)
            if ((solid == BOX and t.low[lane] > 0 and t.high[lane] < 1)
                    or blocks(s.q.a, s.q.b, solid, &item)):
                search.reach = -1.0
    return tick(search.watch, PREDICATE_WORK)


cdef inline int is_clear(Runner *runner, const void *question, void *answer) except -1 nogil:
    cdef SightSearch s = SightSearch(Search(1.0, judge_blockers, &runner.watch),
                                     <const Solids *>runner.subject,
                                     <const SightQuestion *>question)
    if not same(3, s.q.a, s.q.b):
        offer_between(&s.scene.bvh, &s.search, s.q.a, s.q.b, 0.0)
    (<double *>answer)[0] = s.search.reach >= 0
    return True

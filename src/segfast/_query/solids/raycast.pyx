# levels: avx2
# tuning: loops
"""The first triangle, capsule or box on a ray.

Triangles are shortlisted by a wave's walk, and judged at the end if no screen is sure of the first.
For capsules and boxes the search keeps the best item so far, with bounds on its t, and judges each
offer against that. Only the winner's hit is rounded.
"""

from libc.stdint cimport int64_t, uint32_t

from segfast._calls.batch.block cimport (
    ROWS, Block, Runner, block_to_round, first_rows, is_marked, mark, search_by_block,
    search_by_row, whole_strips, without,
)
from segfast._calls.batch.driver cimport operation
from segfast._calls.batch.vector_loop cimport valid_rows
from segfast._calls.records cimport new_record
from segfast._core.interrupts cimport tick
from segfast._core.lanes cimport lowest_bit
from segfast._core.layers cimport sees
from segfast._core.machine cimport least, prefetch, rarely
from segfast._exact.columns cimport (
    DIRECTION, FOUND_POINT, INDEX, LENGTH, LIMIT, MASK, NUMBER, POINT, Columns, aims_through,
    given_kind, gives, takes, through_point,
)
from segfast._exact.kernel cimport Tier
from segfast._exact.predicates.solid_hits cimport round_edge_hit
from segfast._exact.predicates.solids cimport (
    PREDICATE_WORK, solid_order, solid_rival_order, solid_span,
)
from segfast._exact.predicates.triangles cimport first_triangle
from segfast._exact.questions cimport EQUAL, MORE, BoxHit, Hit, MeshHit, Order, Winner
from segfast._exact.screens.triangles cimport minus
from segfast._exact.screens.walls cimport Span, rounded_from
from segfast._exact.shapes cimport (
    BOX, CAPSULE, Item, Point, Ray, Solid, Triangle, is_finite, point_in,
)
from segfast._input.points cimport read_mask, read_number, read_point
from segfast._query.running cimport Queries, run_row
from segfast._query.solids.leaves cimport Spans, screen_boxes
from segfast._query.solids.rounding cimport round_box_hit, round_mesh_hit, round_mesh_hits
from segfast._query.solids.scene cimport NO_ITEM, Scene, Solids
from segfast._query.solids.shortlists cimport (
    LoneStack, Sifted, WaveScratch, full_wave, lone_wave, sift,
)
from segfast._tree.nodes cimport Leaf, Search, item_in, same_item, triangle_of
from segfast._tree.offers cimport Cast, half_step, offer_along
from segfast._tree.walkers cimport Walker, has_answer, settle
from segfast._tree.waves cimport FIRST, WAVE, Wave, walk

from segfast._core.machine import guarded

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
    uint32_t mask
    int best          # the index of the first item so far, or NO_ITEM
    Item item         # a copy of that item
    Span t            # bounds on its t; until there is one, both are max_t


cdef inline void take(RaySearch *s, int index, const Item *item, Span t) noexcept nogil:
    """Make an item the best so far, and stop looking beyond it."""
    s.best, s.item, s.t = index, item[0], Span(t.low, least(t.high, s.t.high))
    s.search.reach = s.stretch * rounded_from(s.t.high).high  # a capsule's t has been rounded


cdef int judge_exactly(RaySearch *s, int index, const Item *item) except -1 nogil:
    """Take an item if the ray meets it before max_t or the best so far.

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


cdef inline Cast start_search(RaySearch *s, Runner *runner, const RayQuestion *q) noexcept nogil:
    """Prepare a search with no radius. The caller must then set its judge."""
    s.ray = Ray(q.origin, q.direction, aims_through(runner.columns), q.max_t, 0.0, False)
    s.scene, s.mask = <const Solids *>runner.subject, <uint32_t>q.mask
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


cdef inline int read_ray(origin, direction, max_t, mask, int dim, RayQuestion *q) except -1:
    """Returns the dimension of the points, which must be `dim` unless that is 0."""
    q.max_t, q.mask = read_number(max_t, "max_t"), read_mask(mask)
    dim = read_point(origin, "origin", dim, &q.origin)
    return read_point(direction, "direction", dim, &q.direction)


# Triangles

cdef struct MeshQuestion:
    RayQuestion ray
    double cull_back
    double min_t  # unused, if the columns do not have it

cdef struct MeshAnswer:
    double index
    MeshHit hit

cdef struct MeshScratch:
    WaveScratch wave
    Point[ROWS] a, b, c  # the corners of each row's triangle


cdef inline Columns mesh_columns(bint has_min_t, bint through) noexcept nogil:
    cdef Columns c = Columns(
        "origin direction max_t mask cull_back", takes(POINT, DIRECTION, LIMIT, MASK, LENGTH),
        gives(INDEX, NUMBER, NUMBER, NUMBER, FOUND_POINT, FOUND_POINT), 3)
    if has_min_t:
        c.names = "origin direction max_t mask cull_back min_t"
        c.given = takes(POINT, DIRECTION, LIMIT, MASK, LENGTH, LENGTH)
    return through_point(c) if through else c


cdef inline bint takes_min_t(Columns columns) noexcept nogil:
    return given_kind(columns, 5) == LENGTH


cdef int keep_first(Walker *w, const Wave *wave) except -1 nogil:
    """Leave only the exactly first triangle on a search's shortlist, or none."""
    cdef Sifted left
    sift(w, FIRST, &wave.bvh.mesh, &left)
    cdef Winner winner = Winner(0, left.latest)
    w.count = left.count
    if left.count > left.is_sure:
        tick(wave.watch, PREDICATE_WORK * left.count)
        w.count = first_triangle(&w.ray, w.min_t, left.candidates, left.count, &winner)
    if w.count:
        w.ids[0], w.lows[0] = left.candidates[winner.place].id, 0
        settle(w, winner.latest)
    return 0


cdef inline int first_listed(Walker *w, const Wave *wave) except -2 nogil:
    """After the walk, the index of the first triangle, or NO_ITEM."""
    if rarely(w.count > <unsigned>has_answer(w)):
        keep_first(w, wave)
    return w.ids[0] | -(w.count == 0)


cdef inline void set_walker(Walker *w, Columns columns, const MeshQuestion *q) noexcept nogil:
    w.ray = Ray(q.ray.origin, q.ray.direction, aims_through(columns), q.ray.max_t, 0.0,
                q.cull_back != 0)
    w.min_t, w.mask = q.min_t if takes_min_t(columns) else -1.0, <uint32_t>q.ray.mask


cdef int cast_on_mesh(Runner *runner, const void *question, void *answer) except -1 nogil:
    cdef MeshAnswer *out = <MeshAnswer *>answer
    cdef LoneStack stack
    cdef Wave wave = lone_wave(runner, keep_first, &stack)
    cdef Walker w
    set_walker(&w, runner.columns, <const MeshQuestion *>question)
    walk(&wave, FIRST, &w, 1)
    out.index = first_listed(&w, &wave)
    if w.count == 0:
        return False
    cdef Triangle t = triangle_of(&wave.bvh.mesh, w.ids[0])
    round_mesh_hit(&w.ray, &t, &out.hit)
    return True


cdef int mesh_ray_rows(Block *b, Tier tier, int n) except -1 nogil:
    """Search a wave at a time, and then round all the hits in a vector loop."""
    cdef MeshScratch *scratch = <MeshScratch *>b.runner.scratch
    cdef Wave wave = full_wave(b.runner, keep_first, &scratch.wave)
    cdef Columns columns = b.runner.columns
    cdef bint has_min_t = takes_min_t(columns), through = aims_through(columns)
    cdef int64_t *index = <int64_t *>b.found[0]
    cdef Block hits = block_to_round(b, 2)
    cdef int row = 0, count, k, first
    cdef MeshQuestion q
    cdef Block checked = b[0]
    if not has_min_t:  # any valid column will do, and one vector loop then serves both cases
        checked.given[5] = b.given[4]
    b.marks = without(first_rows(n), valid_rows(mesh_columns(True, True), &checked, n) if through
                      else valid_rows(mesh_columns(True, False), &checked, n))
    while row < n:
        count = 0
        while row < n and count < WAVE:
            if rarely(is_marked(&b.marks, row)):
                index[row] = NO_ITEM
            else:
                q.ray = RayQuestion(point_in(b.given[0], 3, row), point_in(b.given[1], 3, row),
                                    b.given[2][row], b.given[3][row])
                q.cull_back, q.min_t = b.given[4][row], checked.given[5][row]
                set_walker(&scratch.wave.walkers[count], columns, &q)
                scratch.wave.rows[count], count = row, count + 1
            row += 1
        walk(&wave, FIRST, scratch.wave.walkers, count)
        for k in range(count):
            first = index[scratch.wave.rows[k]] = first_listed(&scratch.wave.walkers[k], &wave)
            mark(&hits.marks, scratch.wave.rows[k], first != NO_ITEM)
            prefetch(wave.bvh.mesh.corners + 3 * <Py_ssize_t>max(first, 0))

    # The vector loop also runs on the rows that missed, and on those up to the end of the strip.
    cdef Triangle t
    for row in range(whole_strips(n) if wave.bvh.count else 0):
        t = triangle_of(&wave.bvh.mesh, max(index[row], 0) if row < n else 0)
        scratch.a[row], scratch.b[row], scratch.c[row] = t.a, t.b, t.c
    hits.given[2], hits.given[3], hits.given[4] = &scratch.a[0].x, &scratch.b[0].x, &scratch.c[0].x
    round_mesh_hits(&hits, through, n)
    return 0


MESH_RAYCAST = {
    (after, through): operation("raycast_many", search_by_block(
        mesh_columns(after, through), mesh_ray_rows, sizeof(MeshScratch)))
    for after in (False, True) for through in (False, True)
}


cdef class MeshRaycasts(Queries):
    @guarded
    def raycast(
        self, origin, direction, *, min_t=None, max_t=1e999, cull_back=False, mask=4294967295,
        through=False,
    ):
        """The exactly first triangle on a ray, as `raycast_triangle` meets it: a MeshHit, or None.

        With `min_t`, only triangles first met at a greater t count. `cull_back` skips those whose
        corners run clockwise as the ray sees them, or that it meets edge-on. t, u and v are
        correctly rounded, and the point is rounded so that it is never behind the triangle.
        """
        cdef MeshQuestion q
        cdef MeshAnswer out
        read_ray(origin, direction, max_t, mask, 3, &q.ray)
        q.cull_back = <bint>cull_back
        q.min_t = 0.0 if min_t is None else read_number(min_t, "min_t")
        if not run_row(self, mesh_columns(min_t is not None, through), cast_on_mesh, &q, &out):
            return None
        return new_record("MeshHit", 3, &out)


# Capsules, which are edges with a radius

cdef struct EdgeQuestion:
    RayQuestion ray
    double radius

cdef struct EdgeAnswer:
    double index
    Hit hit


cdef inline Columns edge_columns(bint through) noexcept nogil:
    cdef Columns c = Columns(
        "origin direction max_t mask radius", takes(POINT, DIRECTION, LIMIT, MASK, LENGTH),
        gives(INDEX, NUMBER, NUMBER, FOUND_POINT, FOUND_POINT), 3)
    return through_point(c) if through else c


cdef int judge_capsules(Search *search, const Leaf *leaf) except -1 nogil:
    """Capsules have no screen of their own."""
    cdef RaySearch *s = <RaySearch *>search
    cdef Item item
    cdef int lane
    for lane in range(leaf.count):
        item = item_in(leaf, lane, CAPSULE)
        if sees(s.scene.layers, s.mask, leaf.ids[lane]):
            judge_exactly(s, leaf.ids[lane], &item)
    return 0


cdef int cast_on_edges(Runner *runner, const void *question, void *answer) except -1 nogil:
    cdef const EdgeQuestion *q = <const EdgeQuestion *>question
    cdef EdgeAnswer *out = <EdgeAnswer *>answer
    cdef RaySearch s
    cdef Cast cast = start_search(&s, runner, &q.ray)
    s.search.judge, s.ray.radius = judge_capsules, q.radius
    if not finds_item(&s, cast, &out.index):
        return False
    round_edge_hit(&s.ray, &s.item.capsule, &out.hit)
    return True


EDGE_RAYCAST = {
    through: operation("raycast_many", search_by_row(edge_columns(through), cast_on_edges))
    for through in (False, True)
}


cdef class EdgeRaycasts(Queries):
    @guarded
    def raycast(self, origin, direction, *, radius=0.0, max_t=1e999, mask=4294967295,
                through=False):
        """The first capsule on a ray, with each edge's radius grown by this one: a Hit, or None.

        Hit or miss is exact, and the first has the least correctly rounded t. `point` is on the
        ray, `u` gives the edge's point nearest to it, and `normal` leads from that point to this.
        """
        cdef EdgeQuestion q
        cdef EdgeAnswer out
        read_ray(origin, direction, max_t, mask, 3, &q.ray)
        q.radius = read_number(radius, "radius")
        if not run_row(self, edge_columns(through), cast_on_edges, &q, &out):
            return None
        return new_record("Hit", 3, &out)


# Boxes, in 2D or 3D. A 2D box or point has z = 0.

cdef struct BoxAnswer:
    double index
    BoxHit hit


cdef inline Columns box_columns(int dim, bint through) noexcept nogil:
    cdef Columns c = Columns("origin direction max_t mask", takes(POINT, DIRECTION, LIMIT, MASK),
                             gives(INDEX, NUMBER, NUMBER, FOUND_POINT, FOUND_POINT), dim)
    return through_point(c) if through else c


cdef int judge_boxes(Search *search, const Leaf *leaf) except -1 nogil:
    cdef RaySearch *s = <RaySearch *>search
    cdef Spans t
    cdef unsigned lanes = screen_boxes(leaf, s.ray.origin, s.step, s.t.high, &t)
    cdef Item item
    cdef int lane
    while lanes:
        lane, lanes = lowest_bit(lanes), lanes & (lanes - 1)
        if t.low[lane] > s.t.high or not sees(s.scene.layers, s.mask, leaf.ids[lane]):
            continue
        item = item_in(leaf, lane, BOX)
        if t.low[lane] > 0 and t.high[lane] < s.t.low:
            take(s, leaf.ids[lane], &item, Span(t.low[lane], t.high[lane]))
        else:
            judge_exactly(s, leaf.ids[lane], &item)
    return 0


cdef int cast_on_boxes(Runner *runner, const void *question, void *answer) except -1 nogil:
    cdef BoxAnswer *out = <BoxAnswer *>answer
    cdef RaySearch s
    s.search.judge = judge_boxes
    if not finds_item(&s, start_search(&s, runner, <const RayQuestion *>question), &out.index):
        return False
    round_box_hit(&s.ray, &s.item.box, &out.hit)
    return True


BOX_RAYCAST = {
    (size, through): operation(
        "raycast_many", search_by_row(box_columns(size, through), cast_on_boxes))
    for size in (0, 2, 3) for through in (False, True)
}


cdef class BoxRaycasts(Queries):
    @guarded
    def raycast(self, origin, direction, *, max_t=1e999, mask=4294967295, through=False):
        """The exactly first box on a ray, as `raycast_box` meets it: a BoxHit, or None.

        `normal` is that of the face entered, on the lowest axis at an edge. From inside or on a
        box, `t` is 0 and the normal is the ray reversed.
        """
        cdef RayQuestion q
        cdef BoxAnswer out
        cdef int dim = 0 if self.scene is None else (<Scene>self.scene).dim
        dim = read_ray(origin, direction, max_t, mask, dim, &q)
        if not run_row(self, box_columns(dim, through), cast_on_boxes, &q, &out):
            return None
        return new_record("BoxHit", dim, &out)

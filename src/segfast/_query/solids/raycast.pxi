# The first item on a ray: a triangle, a capsule or a box.

cdef struct Caster:
    Search search
    const Solids *scene
    Ray ray
    Point step        # for each unit of t, rounded; its parts may be infinite
    double stretch    # 1, or 2 where the tree was given half of a step that overflows
    double min_t      # negative if there is none
    uint32_t mask
    int best          # NO_ITEM at first
    Item item
    Span t            # bounds on its t, or at first both max_t


cdef inline void take(Caster *c, int index, const Item *item, Span t) noexcept nogil:
    c.best, c.item, c.t = index, item[0], Span(t.low, least(t.high, c.t.high))
    c.search.reach = c.stretch * rounded_from(c.t.high).high  # a capsule's t has been rounded


cdef inline int wins_tie(const Caster *c, int index, const Item *item) except -1 nogil:
    """The lower index wins, except that a triangle met edge-on loses to one with a side to show."""
    cdef bint is_lower = index < c.best
    cdef const Item *lower = item if is_lower else &c.item
    cdef const Item *higher = &c.item if is_lower else item
    if c.scene.tree.solid == TRIANGLE and is_edge_on(&c.ray, lower):
        return is_lower if is_edge_on(&c.ray, higher) else not is_lower
    return is_lower


cdef int judge_carefully(Caster *c, int index, const Item *item) except -1 nogil:
    cdef Solid solid = c.scene.tree.solid
    cdef Order order = EQUAL
    cdef Span t
    if c.best != NO_ITEM and same_item(item, &c.item):
        c.best = min(c.best, index)
        return 0
    tick(c.search.watch, CAREFUL_WORK)
    solid_span(&c.ray, solid, item, &t)
    if not t.low <= c.t.high:
        return 0
    if c.min_t >= 0 and not t.low > c.min_t:
        if t.high <= c.min_t or not counts_after(
                c.min_t, solid_order(&c.ray, solid, item, threshold(c.min_t))):
            return 0
    if c.best == NO_ITEM:
        if t.high > c.ray.max_t and solid_order(&c.ray, solid, item, c.ray.max_t) == MORE:
            return 0
    elif t.high >= c.t.low:
        if not t.low == t.high == c.t.low == c.t.high:
            order = solid_rival_order(&c.ray, solid, item, &c.item)
        if order == MORE or (order == EQUAL and not wins_tie(c, index, item)):
            return 0
    take(c, index, item, t)
    return 0


cdef inline int judge_lanes(
    Caster *c, const Leaf *leaf, Solid solid, unsigned lanes, const Spans *t
) except -1 nogil:
    """Take, dismiss or judge carefully each item that a first look has left."""
    cdef Item item
    cdef int lane
    while lanes:
        lane, lanes = lowest_bit(lanes), lanes & (lanes - 1)
        if t.low[lane] > c.t.high or not sees(c.scene.layers, c.mask, leaf.ids[lane]):
            continue
        item = item_in(leaf, lane, solid)
        if t.low[lane] > most(c.min_t, 0.0) and t.high[lane] < c.t.low:
            take(c, leaf.ids[lane], &item, Span(t.low[lane], t.high[lane]))
        else:
            judge_carefully(c, leaf.ids[lane], &item)
    return 0


cdef int judge_triangles(Search *search, const Leaf *leaf) except -1 nogil:
    cdef Caster *c = <Caster *>search
    cdef Spans t
    cdef unsigned lanes = look_at_triangles(leaf, c.ray.origin, c.step, c.ray.cull_back,
                                            most(c.min_t, 0.0), c.t.high, &t)
    return judge_lanes(c, leaf, TRIANGLE, lanes, &t)


cdef int judge_boxes(Search *search, const Leaf *leaf) except -1 nogil:
    cdef Caster *c = <Caster *>search
    cdef Spans t
    return judge_lanes(c, leaf, BOX, look_at_boxes(leaf, c.ray.origin, c.step, c.t.high, &t), &t)


cdef int judge_capsules(Search *search, const Leaf *leaf) except -1 nogil:
    cdef Caster *c = <Caster *>search
    cdef Item item
    cdef int lane
    for lane in range(leaf.count):
        item = item_in(leaf, lane, c.scene.tree.solid)
        if sees(c.scene.layers, c.mask, leaf.ids[lane]):
            judge_carefully(c, leaf.ids[lane], &item)
    return 0


cdef inline Cast start_cast(
    Runner *runner, Ray ray, double min_t, double mask, Caster *c
) noexcept nogil:
    c.scene, c.ray, c.min_t = <const Solids *>runner.subject, ray, min_t
    c.mask, c.best, c.t = <uint32_t>mask, NO_ITEM, Span(ray.max_t, ray.max_t)
    c.step = minus(ray.direction, ray.origin) if ray.through else ray.direction
    c.stretch = 1.0 if is_finite(3, c.step) else 2.0
    c.search = Search(c.stretch * ray.max_t, judge_capsules, &runner.watch)
    if c.scene.tree.solid == TRIANGLE:
        c.search.judge = judge_triangles
    elif c.scene.tree.solid == BOX:
        c.search.judge = judge_boxes
    return Cast(&c.search, ray.origin,
                c.step if c.stretch == 1 else half_step(ray.origin, ray.direction))


cdef inline int finds_item(Cast line, const Caster *c) except -1 nogil:
    offer_along(&c.scene.tree, line, c.ray.radius)
    return c.best != NO_ITEM


cdef struct MeshRay:
    Point origin
    Point direction
    double max_t
    double mask
    double cull_back
    double min_t

cdef struct MeshAnswer:
    double index
    rough.MeshHit found

cdef struct MeshScratch:
    Wave wave
    Caster[WAVE] casters
    Point[ROWS] a, b, c  # the corners of each row's triangle


cdef inline Columns mesh_ray_columns(bint has_min_t, bint is_through) noexcept nogil:
    cdef Columns c = Columns(
        "origin direction max_t mask cull_back", takes(POINT, DIRECTION, LIMIT, MASK, LENGTH),
        gives(INDEX, NUMBER, NUMBER, NUMBER, FOUND_POINT, FOUND_POINT), 3)
    if has_min_t:
        c.names = "origin direction max_t mask cull_back min_t"
        c.given = takes(POINT, DIRECTION, LIMIT, MASK, LENGTH, LENGTH)
    return through_point(c) if is_through else c


cdef inline Kernel mesh_hit() noexcept nogil:
    return kernel(
        Columns("origin direction a b c", takes(POINT, DIRECTION, POINT, POINT, POINT),
                gives(NUMBER, NUMBER, NUMBER, FOUND_POINT, FOUND_POINT), 3),
        CONSTRUCTS, <void *>rough.mesh_hit, <void *>fine.mesh_hit, <void *>exact.mesh_hit)


cdef int mesh_hit_rows(Block *b, Tier tier, int n) except -1 nogil:
    return run_tier(mesh_hit(), b, tier, n)


cdef int through_hit_rows(Block *b, Tier tier, int n) except -1 nogil:
    return run_tier(aimed_through(mesh_hit()), b, tier, n)


cdef inline Cast start_on_mesh(Runner *runner, const MeshRay *q, Caster *c) noexcept nogil:
    cdef Ray ray = Ray(q.origin, q.direction, aims_through(runner.columns), q.max_t, 0.0,
                       q.cull_back != 0)
    return start_cast(runner, ray, q.min_t if given_kind(runner.columns, 5) == LENGTH else -1.0,
                      q.mask, c)


cdef int cast_on_mesh(Runner *runner, const void *question, void *answer) except -1 nogil:
    cdef MeshAnswer *out = <MeshAnswer *>answer
    cdef Caster c
    if not finds_item(start_on_mesh(runner, <const MeshRay *>question, &c), &c):
        return False
    cdef Triangle t = c.item.triangle
    cdef rough.TriangleCast met = rough.TriangleCast(c.ray.origin, c.ray.direction, t.a, t.b, t.c,
                                                     0.0)
    out.index = c.best
    if c.ray.through:
        return answer_one(aimed_through(mesh_hit()), 3, &met, &out.found)
    return answer_one(mesh_hit(), 3, &met, &out.found)


cdef int mesh_ray_rows(Block *b, Tier tier, int n) except -1 nogil:
    """Search a wave at a time, and round all the hits in a vector loop."""
    cdef MeshScratch *s = <MeshScratch *>b.runner.scratch
    cdef bint has_min_t = given_kind(b.runner.columns, 5) == LENGTH
    cdef bint is_through = aims_through(b.runner.columns)
    cdef Description rounding = described(mesh_hit(), mesh_hit_rows)
    cdef Triangle placeholder = Triangle(Point(1, 0, 0), Point(0, 1, 0), Point(0, 0, 1)), t
    cdef Block rest = block_to_round(b, 2)
    cdef int wave, first, row, lines
    cdef Caster *c
    cdef MeshRay q
    b.marks = first_rows(0)
    for wave in range((n + WAVE - 1) // WAVE):
        first, lines = wave * WAVE, 0
        for row in range(first, min(first + WAVE, n)):
            q = MeshRay(point_in(b.given[0], 3, row), point_in(b.given[1], 3, row), b.given[2][row],
                        b.given[3][row], b.given[4][row], b.given[5][row] if has_min_t else 0.0)
            s.wave.casts[lines] = start_on_mesh(b.runner, &q, &s.casters[row - first])
            if (valid(mesh_ray_columns(True, True), 3, &q) if is_through
                    else valid(mesh_ray_columns(True, False), 3, &q)):
                lines += 1
            else:
                mark(&b.marks, row, 1)
        offer_along_all(&(<const Solids *>b.runner.subject).tree, &s.wave, lines)
        for row in range(first, min(first + WAVE, whole_strips(n))):
            c = &s.casters[row - first]
            c.best = c.best if row < n else NO_ITEM
            (<int64_t *>b.found[0])[row] = c.best
            mark(&rest.marks, row, c.best != NO_ITEM)
            t = placeholder if c.best == NO_ITEM else c.item.triangle
            s.a[row], s.b[row], s.c[row] = t.a, t.b, t.c
    rest.given[2], rest.given[3], rest.given[4] = &s.a[0].x, &s.b[0].x, &s.c[0].x
    if is_through:
        rounding = described(aimed_through(mesh_hit()), through_hit_rows)
    answer_block(&rounding, &rest, n)
    return 0


cdef struct SolidRay:
    Point origin
    Point direction
    double max_t
    double mask
    double radius  # for edges

cdef struct EdgeAnswer:
    double index
    rough.Hit found

cdef struct BoxAnswer:
    double index
    rough.BoxHit found


cdef inline Columns edge_ray_columns(bint is_through) noexcept nogil:
    cdef Columns c = Columns(
        "origin direction max_t mask radius", takes(POINT, DIRECTION, LIMIT, MASK, LENGTH),
        gives(INDEX, NUMBER, NUMBER, FOUND_POINT, FOUND_POINT), 3)
    return through_point(c) if is_through else c


cdef inline Columns box_ray_columns(int dim, bint is_through) noexcept nogil:
    cdef Columns c = Columns("origin direction max_t mask", takes(POINT, DIRECTION, LIMIT, MASK),
                             gives(INDEX, NUMBER, NUMBER, FOUND_POINT, FOUND_POINT), dim)
    return through_point(c) if is_through else c


cdef int cast_on_edges(Runner *runner, const void *question, void *answer) except -1 nogil:
    cdef const SolidRay *q = <const SolidRay *>question
    cdef EdgeAnswer *out = <EdgeAnswer *>answer
    cdef Ray ray = Ray(q.origin, q.direction, aims_through(runner.columns), q.max_t, q.radius,
                       False)
    cdef Caster c
    if not finds_item(start_cast(runner, ray, -1.0, q.mask, &c), &c):
        return False
    out.index = c.best
    round_edge_hit(&ray, &c.item.capsule, &out.found)
    return True


cdef int cast_on_boxes(Runner *runner, const void *question, void *answer) except -1 nogil:
    cdef const SolidRay *q = <const SolidRay *>question
    cdef BoxAnswer *out = <BoxAnswer *>answer
    cdef Ray ray = Ray(q.origin, q.direction, aims_through(runner.columns), q.max_t, 0.0, False)
    cdef Caster c
    if not finds_item(start_cast(runner, ray, -1.0, q.mask, &c), &c):
        return False
    out.index = c.best
    cdef fine.BoxCast met = fine.BoxCast(q.origin, q.direction, c.item.box.lo, c.item.box.hi,
                                         q.max_t)
    if not HAS_FMA or ray.through or not fine.box_hit(filtering(), 3, &met,
                                                      <fine.BoxHit *>&out.found):
        round_box_hit(&ray, &c.item.box, &out.found)
    return True


MESH_RAYCAST = {
    (after, aim): operation("raycast_many",
                            search(mesh_ray_columns(after, aim), mesh_ray_rows,
                                   sizeof(MeshScratch)))
    for after in (False, True) for aim in (False, True)
}
EDGE_RAYCAST = {
    aim: operation("raycast_many", search_by_row(edge_ray_columns(aim), cast_on_edges))
    for aim in (False, True)
}
BOX_RAYCAST = {
    (size, aim): operation("raycast_many", search_by_row(box_ray_columns(size, aim), cast_on_boxes))
    for size in (0, 2, 3) for aim in (False, True)
}

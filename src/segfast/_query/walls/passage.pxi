# Whether a circle can go from one point to another: no wall is strictly nearer than its radius.

cdef struct Passage:
    Band band  # its reach is 1, or 2 for a halved step, until it is blocked
    const Walls *scene
    uint32_t mask
    Point b

cdef struct PassageQuestion:
    SightQuestion sight
    double radius


cdef inline int is_nearer(Point p, const Wall *w, double distance) except -1 nogil:
    cdef Span span = distance_span(p, w)
    if span.high < distance or span.low >= distance:
        return span.high < distance
    return distance_against(p, w, distance) == LESS


cdef int comes_nearer(Point a, Point b, const Wall *w, double distance) except -1 nogil:
    """Segments that do not meet are nearest at an end of one."""
    cdef Wall path = wall_between(a, b)
    cdef TwoShapes both = against(a, b, SEGMENT, w)
    return (is_nearer(a, w, distance) or is_nearer(b, w, distance)
            or is_nearer(start_of(w), &path, distance) or is_nearer(end_of(w), &path, distance)
            or meets(&both))


cdef int judge_passage(Band *band, int wall) except -1 nogil:
    cdef Passage *p = <Passage *>band
    cdef const Wall *w = p.scene.walls + wall
    cdef Wall path = wall_between(band.origin, p.b)
    if not sees(p.scene.layers, p.mask, wall) or boxes_keep_apart(&path, w, band.radius):
        return 0
    cdef Span gap = gap_span(band.origin, step_of(band.origin, p.b, SEGMENT), w)
    if gap.high < band.radius or (gap.low < band.radius
                                  and comes_nearer(band.origin, p.b, w, band.radius)):
        band.reach = -INFINITY
    return tick(band.watch, 4 * JUDGING)


cdef int has_passage(
    const Walls *scene, Point a, Point b, double radius, uint32_t mask, Watch *watch
) except -1 nogil:
    """The radius must be positive."""
    cdef Passage p
    p.band.origin, p.band.step, p.band.reach = a, step_of(a, b, SEGMENT), 1.0
    p.band.radius, p.band.judge, p.band.watch = radius, judge_passage, watch
    p.scene, p.mask, p.b = scene, mask, b
    if rarely(not is_finite(2, p.band.step)):
        p.band.step, p.band.reach = Point(0.5 * b.x - 0.5 * a.x, 0.5 * b.y - 0.5 * a.y, 0.0), 2.0
    offer_near(scene.grids, &p.band)
    return p.band.reach > 0


cdef inline Columns passage_columns() noexcept nogil:
    return Columns("a b mask radius", takes(POINT, POINT, MASK, LENGTH), gives(TRUTH), 2)


cdef int passage_row(Runner *runner, const void *question, void *answer) except -1 nogil:
    cdef const PassageQuestion *q = <const PassageQuestion *>question
    cdef const Walls *scene = <const Walls *>runner.subject
    if q.radius == 0:
        (<double *>answer)[0] = has_sight(scene, &q.sight, &runner.watch)
    else:
        (<double *>answer)[0] = has_passage(scene, q.sight.a, q.sight.b, q.radius,
                                            <uint32_t>q.sight.mask, &runner.watch)
    return True


PASSAGE = operation("line_of_sight_many", search_by_row(passage_columns(), passage_row))

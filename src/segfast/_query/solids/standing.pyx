"""The triangle that is nearest to the core of a ball or a capsule."""

from libc.math cimport fabs

from segfast._core.interrupts cimport tick
from segfast._core.layers cimport sees
from segfast._core.machine cimport least
from segfast._exact.bodies cimport NORMAL, WHEN, Pairing, Touch
from segfast._exact.predicates.bodies cimport PIERCED, round_touch, standing_order
from segfast._exact.predicates.solids cimport PREDICATE_WORK
from segfast._exact.questions cimport LESS, MORE
from segfast._exact.screens.bodies cimport Way, distance_below, sum_below, way_of
from segfast._exact.screens.walls cimport rounded_from
from segfast._exact.shapes cimport Point, Triangle
from segfast._query.solids.scene cimport NO_ITEM
from segfast._tree.nodes cimport Leaf, Search, triangle_in, triangle_of
from segfast._tree.offers cimport offer_in_box

cdef struct Standing:
    Search search
    const Solids *scene
    BodyCast body
    Filter counted
    bint takes_any
    Way way
    int best
    Pairing pairing
    double distance  # of the best, rounded


cdef Pairing guess_pairing(const Way *way, const Triangle *t, double *low) noexcept nogil:
    cdef Pairing p
    low[0] = distance_below(way, t, &p)
    return p


cdef Order distance_order(const Solids *scene, const BodyCast *body, int index) except FAILED nogil:
    cdef Triangle t = triangle_of(&scene.bvh.mesh, index)
    cdef Way way = way_of(body, False)
    cdef bint unused
    cdef double low
    cdef Pairing p = guess_pairing(&way, &t, &low)
    return MORE if low > body.radius else standing_order(body, &t, &p, &unused)


cdef inline bint counts(const Standing *s, int index) noexcept nogil:
    cdef int k
    for k in range(s.counted.count):
        if s.counted.skipped[k] == index:
            return False
    return sees(s.scene.layers, s.counted.mask, index)


cdef int is_nearer(const Standing *s, int index, double distance) except -1 nogil:
    """Where two round to one double, each is compared with that."""
    cdef BodyCast body = s.body
    if s.best == NO_ITEM or distance != s.distance:
        return s.best == NO_ITEM or distance < s.distance
    body.radius = distance
    cdef int lead = <int>distance_order(s.scene, &body, s.best)
    lead -= <int>distance_order(s.scene, &body, index)
    return lead > 0 or (lead == 0 and index < s.best)


cdef int judge_distances(Search *search, const Leaf *leaf) except -1 nogil:
    cdef Standing *s = <Standing *>search
    cdef Py_ssize_t lane
    cdef Triangle t
    cdef Pairing p
    cdef Touch touch
    cdef Order order
    cdef bint unused
    cdef double low
    for lane in range(leaf.count):
        t = triangle_in(leaf, lane)
        p = guess_pairing(&s.way, &t, &low)
        if low > search.reach or not counts(s, leaf.ids[lane]):
            continue
        tick(search.watch, PREDICATE_WORK)
        order = standing_order(&s.body, &t, &p, &unused)
        if order == MORE:
            continue
        if order == LESS and s.takes_any:
            s.best, search.reach = leaf.ids[lane], -1.0
            break
        touch.numbers[<int>WHEN] = 0.0
        if p.sides != PIERCED:
            round_touch(&s.body, &t, p, False, 1u << WHEN, &touch)
        if is_nearer(s, leaf.ids[lane], touch.numbers[<int>WHEN]):
            s.best, s.pairing, s.distance = leaf.ids[lane], p, touch.numbers[<int>WHEN]
            search.reach = least(rounded_from(s.distance).high, search.reach)
    return 0


cdef int nearest_obstacle(
    const Solids *scene, const BodyCast *body, Filter counted, Watch *watch, Obstacle *found
) except -2 nogil:
    cdef Standing s
    cdef Point lo, hi
    cdef int k
    s.search, s.scene, s.body = Search(body.radius, judge_distances, watch), scene, body[0]
    s.counted, s.takes_any, s.way, s.best = counted, found == NULL, way_of(body, False), NO_ITEM
    for k in range(3):
        (&lo.x)[k] = sum_below((&body.center.x)[k], -fabs((&body.axis.x)[k]))
        (&hi.x)[k] = -sum_below(-(&body.center.x)[k], -fabs((&body.axis.x)[k]))
    offer_in_box(&scene.bvh, &s.search, lo, hi)
    if s.best == NO_ITEM or found == NULL:
        return s.best
    cdef Triangle t = triangle_of(&scene.bvh.mesh, s.best)
    found.pairing, found.touch.numbers[<int>WHEN] = s.pairing, s.distance
    for k in range(3):
        found.touch.numbers[<int>NORMAL + k] = 0.0
    if s.pairing.sides != PIERCED:
        round_touch(body, &t, s.pairing, False, 7u << NORMAL, &found.touch)
    return s.best

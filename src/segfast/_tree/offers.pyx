# levels: avx2
"""Walking the BVH for one search of any kind. offers.pxd says what is promised."""

from libc.math cimport fabs
from libc.string cimport memset

from segfast._core.interrupts cimport tick
from segfast._core.lanes cimport Floats, at_most, compact, load, lowest_bit, splat, store
from segfast._core.machine cimport INFINITY, least, most
from segfast._exact.screens.boxes cimport (
    Beam, Blur, beam_of, blur_of, float_above, may_enter, squared_gaps,
)
from segfast._exact.screens.facets cimport (
    SLIGHT, Facets, Line, Spans8, distances_to, may_cross, set_line, set_origin,
)
from segfast._exact.screens.swept_facets cimport Girth, may_sweep
from segfast._exact.screens.triangles cimport largest_of, minus, moved, size_of
from segfast._exact.shapes cimport TRIANGLE, is_finite, same
from segfast._exact.vectors cimport scaled
from segfast._tree.nodes cimport (
    MOST_DEPTH, WIDTH, Leaf, Node, count_of, in_frame, lanes_of, leaf_of, place_of, prefetch_child,
)

cdef enum:
    VISIT_WORK = 64  # of one node or leaf, in the rough nanoseconds that `tick` counts

cdef struct Screen:  # a ray or a box in the frame, which the children's boxes are tested against
    bint is_ray      # these two are constants wherever they are read, so other cases compile away
    bint is_body     # the ray is the way of a ball or a capsule among triangles
    Beam[3] beams    # the ray, axis by axis
    Blur blur        # the box, or that of a body's core on its way
    double units     # the frame's units in one unit of the search's reach
    bint is_thin     # it is a ray with no radius, or a point, and the items are triangles
    Line line        # for the screen of triangles
    Girth girth      # of a body
    float beyond     # its squared radius

cdef struct Pending:  # a child that has passed the screen, and is still to be visited
    int child
    float distance    # along the ray, or squared from the box


cdef inline double in_units(const Screen *screen, double reach) noexcept nogil:
    return reach * screen.units if reach else 0.0  # the units may be infinite


cdef inline void set_body(
    Screen *screen, Point start, Point step, double length, double radius, Point axis
) noexcept nogil:
    """All is in the frame. The box of the core's way is padded for the rounding of its end."""
    cdef double size = size_of(start) + size_of(axis) + length, spare
    cdef Point end = moved(start, length, step), low, high
    cdef int k
    set_origin(&screen.line, start)
    for k in range(3):
        screen.line.step[k] = <float>(&step.x)[k]
        screen.girth.axis[k] = <float>((&axis.x)[k] if size < 1e18 else 0.0)
        spare = fabs((&axis.x)[k]) + size * 2.0 ** -40
        (&low.x)[k] = least((&start.x)[k], (&end.x)[k]) - spare
        (&high.x)[k] = most((&start.x)[k], (&end.x)[k]) + spare
    screen.girth.is_ball, screen.blur = largest_of(axis) == 0, blur_of(low, high)
    screen.girth.radius = float_above(radius if size < 1e18 else INFINITY)
    screen.beyond = float_above(<double>screen.girth.radius * screen.girth.radius)


cdef inline void set_ray(
    Screen *screen, const Bvh *bvh, Cast cast, double radius, Point axis
) noexcept nogil:
    """The ray is rescaled so that its step is 1 on its fastest axis."""
    cdef double size = largest_of(cast.step)
    cdef Point start = in_frame(bvh, cast.origin)
    screen.is_ray, screen.units = True, most(size * (0.5 * bvh.scale), 1e-300)
    screen.is_thin = not screen.is_body and radius == 0 and bvh.solid == TRIANGLE
    radius *= 0.5 * bvh.scale
    if screen.is_body:
        axis = scaled(0.5 * bvh.scale, axis)
    screen.beams[0] = beam_of(0, start.x, size / cast.step.x, radius + fabs(axis.x))
    screen.beams[1] = beam_of(1, start.y, size / cast.step.y, radius + fabs(axis.y))
    screen.beams[2] = beam_of(2, start.z, size / cast.step.z, radius + fabs(axis.z))
    if screen.is_thin:
        set_line(&screen.line, start, cast.step, size)
    elif screen.is_body:
        set_body(screen, start, Point(cast.step.x / size, cast.step.y / size, cast.step.z / size),
                 in_units(screen, cast.search.reach), radius, axis)


cdef inline float limit_of(const Screen *screen, double reach) noexcept nogil:
    """A search's reach in the terms of `Pending.distance`, rounded up."""
    cdef double limit = in_units(screen, reach)
    return -1 if reach < 0 else float_above(limit if screen.is_ray else limit * limit)


cdef inline int offer_triangles(
    const Bvh *bvh, Search *search, const Screen *screen, int child
) except -1 nogil:
    cdef const Facets *facets = bvh.facets + place_of(child)
    cdef Leaf leaf = Leaf(NULL, &facets.ids[0], count_of(child), &bvh.mesh)
    cdef unsigned lanes = lanes_of(child)
    cdef float[WIDTH] unused
    cdef int[WIDTH] ids
    cdef Spans8 spans
    cdef float limit = float_above(in_units(screen, search.reach))
    if screen.is_thin:
        if screen.is_ray:
            lanes &= may_cross(facets, &screen.line, 0, -SLIGHT, 0, &spans)
        else:
            spans = distances_to(facets, &screen.line)
        lanes &= at_most(spans.low, splat(limit))
        leaf.ids, leaf.count = &ids[0], compact(lanes, spans.low, facets.ids, unused, ids)
    elif screen.is_body:
        lanes = may_sweep(facets, lanes, &screen.line, screen.beams, &screen.girth, limit)
        leaf.ids, leaf.count = &ids[0], compact(lanes, splat(0), facets.ids, unused, ids)
    return search.judge(search, &leaf) if lanes else 0


cdef inline int descend(const Bvh *bvh, Search *search, const Screen *screen) except -1 nogil:
    """Walk depth first, taking the nearest child of each node first."""
    cdef Pending[WIDTH * MOST_DEPTH] stack
    cdef Pending *top = stack
    cdef Pending *place
    cdef Pending *first
    cdef float[WIDTH] distances
    cdef float limit = limit_of(screen, search.reach)
    cdef const Node *node
    cdef Floats eight
    cdef Pending one
    cdef Leaf leaf
    cdef unsigned lanes
    cdef int child = 0, lane
    while True:
        if child >= 0:
            node = bvh.nodes + child
            if screen.is_ray:
                lanes = may_enter(node.bounds[0], screen.beams, limit, &eight)
                if screen.is_body:  # the beams take a body for a box, and this rounds its corners
                    lanes &= at_most(squared_gaps(node.bounds[0], &screen.blur),
                                     splat(screen.beyond))
            else:
                eight = squared_gaps(node.bounds[0], &screen.blur)
                lanes = at_most(eight, splat(limit))
            lanes &= at_most(load(node.floors), splat(0))
            if lanes:
                child = node.children[lowest_bit(lanes)]
                if lanes & (lanes - 1) == 0:  # only one child has passed, so it needs no stack
                    continue
                store(distances, eight)
                first = top
                while lanes:  # push each into its place among its siblings, with the nearest on top
                    lane, lanes = lowest_bit(lanes), lanes & (lanes - 1)
                    one, place = Pending(node.children[lane], distances[lane]), top
                    prefetch_child(bvh, one.child)
                    while place > first and (place - 1).distance < one.distance:
                        place[0] = (place - 1)[0]
                        place -= 1
                    place[0] = one
                    top += 1
                top -= 1
                child = top.child
                continue
        else:
            if bvh.solid == TRIANGLE:
                offer_triangles(bvh, search, screen, child)
            else:
                leaf = leaf_of(bvh, child)
                search.judge(search, &leaf)
            limit = limit_of(screen, search.reach)
            tick(search.watch, VISIT_WORK)
        while True:  # pop until a child is still within the limit, which may have fallen
            if top == stack:
                return 0
            top -= 1
            if top.distance <= limit:
                break
        child = top.child


cdef int offer_along(const Bvh *bvh, Cast cast, double radius) except -1 nogil:
    cdef Screen screen
    memset(&screen.line, 0, sizeof(Line))  # or GCC fears that it is read unset
    screen.is_body = False
    set_ray(&screen, bvh, cast, radius, Point(0.0, 0.0, 0.0))
    return descend(bvh, cast.search, &screen)


cdef int offer_swept(const Bvh *bvh, Cast cast, double radius, Point axis) except -1 nogil:
    cdef Screen screen
    screen.is_body = True
    set_ray(&screen, bvh, cast, radius, axis)
    return descend(bvh, cast.search, &screen)


cdef int offer_in_box(const Bvh *bvh, Search *search, Point lo, Point hi) except -1 nogil:
    cdef Screen screen
    screen.is_ray, screen.is_body, screen.units = False, False, 0.5 * bvh.scale
    screen.blur = blur_of(in_frame(bvh, lo), in_frame(bvh, hi))
    screen.is_thin = bvh.solid == TRIANGLE and same(3, lo, hi)
    set_origin(&screen.line, in_frame(bvh, lo))
    return descend(bvh, search, &screen)


cdef int offer_between(
    const Bvh *bvh, Search *search, Point a, Point b, double radius
) except -1 nogil:
    cdef Point step = minus(b, a)
    if same(3, a, b):
        search.reach = radius
        return offer_in_box(bvh, search, a, a)
    search.reach = 1.0
    if not is_finite(3, step):
        step, search.reach = half_step(a, b), 2.0
    return offer_along(bvh, Cast(search, a, step), radius)

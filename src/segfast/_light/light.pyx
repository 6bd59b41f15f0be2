"""The visibility polygon, in four steps. Every decision is exact, and only the last step rounds.

1. Find the arcs of directions that are lit: the cone, the sector of mount.pxd, or what they share.
2. In each quadrant of an arc, start a lower envelope (envelope.pxd) with the *rim*: the square or
   regular polygon that bounds the light.
3. Add the scene's walls from near to far, skipping the regions that the envelope already hides.
4. Turn the envelopes into vertices (polygon.pxd).
"""

from cpython.exc cimport PyErr_NoMemory
from libc.limits cimport INT_MAX
from libc.string cimport memcpy, memset

from segfast._core.buffer cimport Buffer, contents, extend, push, release, reserve
from segfast._core.interrupts cimport lone_watch, tick
from segfast._core.layers cimport sees
from segfast._core.machine cimport INFINITY
from segfast._exact.predicates.walls cimport side_of
from segfast._exact.shapes cimport (
    Point, Wall, end_of, is_origin, same, same_wall, start_of, wall_between,
)
from segfast._grid.cells cimport NO_WALL, Box, box_of, common
from segfast._grid.offers.outward cimport Quadrant, offer_outward
from segfast._grid.scene cimport JUDGING, Scene
from segfast._input.points cimport read_mask, read_point
from segfast._light.envelope cimport (
    Envelope, Stretch, add_to_envelope, merge_waiting, stretch_at, stretches_in,
)
from segfast._light.headings cimport (
    Arc, Heading, Light, along, has_less_angle, quadrant_of, towards, turn, wall_at,
)
from segfast._light.mount cimport Mount, drop_slivers, find_mount, passes_near, shared_arcs
from segfast._light.polygon cimport add_vertex, close_polygon, trace_outline

from segfast._core.machine import guarded
from segfast._input.points import as_point

cdef enum:
    FIRST_SLOTS = 1024  # in the cache of recent walls: a power of two, and enough for most rooms
    # Any region is worth testing against this many stretches: about the cost of one cell's walls.
    FREE_TESTS = 64

cdef struct View:  # the state of one call; it starts as zeros
    Quadrant quadrant  # the quarter of the square that is being worked on
    Arc arc            # the lit directions in it
    Light light
    Mount mount
    Box square         # about the origin, holding the rim
    const char *ring   # the doubles (x, y) of the rim's corners, for a reach of 1 about (0, 0)
    Py_ssize_t sides
    Envelope envelope  # of this quadrant
    Buffer outline     # the Stretches of the arc's finished quadrants
    Buffer polygon     # Points
    # A direct-mapped cache of the walls that were offered: ints, each at its number's low bits.
    Buffer recent
    Py_ssize_t misses  # since the cache was cleared
    Wall last          # the last wall that was added; a copy of it would change nothing


cdef inline Point rim_corner(const View *v, Py_ssize_t k) noexcept nogil:
    cdef double[2] unit
    memcpy(unit, v.ring + k * sizeof(unit), sizeof(unit))  # bytes need not be aligned
    cdef Point origin = v.light.origin
    return Point(origin.x + v.light.reach * unit[0], origin.y + v.light.reach * unit[1], 0.0)


cdef inline Wall rim_side(const View *v, Py_ssize_t k) noexcept nogil:
    return wall_between(rim_corner(v, k), rim_corner(v, k + 1 if k + 1 < v.sides else 0))


cdef int add_wall(View *v, Wall w) except -1 nogil:
    """Add to the envelope the part of a wall that lies in the lit directions of the quadrant."""
    cdef Light *light = &v.light
    cdef int side = side_of(light.origin, start_of(&w), end_of(&w))
    tick(&light.watch, JUDGING)
    if side == 0:  # seen edge-on, or passing through the origin: no shadow
        return 0
    if side < 0:
        w = Wall(w.bx, w.by, w.ax, w.ay)

    # Clip its directions, less than a half turn, to the lit ones, a quarter at most.
    cdef Heading low = towards(start_of(&w)), high = towards(end_of(&w))
    cdef bint starts_before = turn(light, &v.arc.start, &low) <= 0
    if starts_before and turn(light, &v.arc.start, &high) > 0:
        low = v.arc.start
    elif starts_before or turn(light, &low, &v.arc.stop) <= 0:
        return 0
    if turn(light, &high, &v.arc.stop) < 0:
        high = v.arc.stop

    if light.walls.count == INT_MAX:  # 64 GB of them, and an int could not number the next
        with gil:
            PyErr_NoMemory()
    (<Wall *>push(&light.walls, sizeof(Wall)))[0] = w
    return add_to_envelope(light, &v.envelope, <int>light.walls.count - 1, &low, &high)


cdef inline Point corner(const Box *b, bint high_x, bint high_y) noexcept nogil:
    return Point(b.hi[0] if high_x else b.lo[0], b.hi[1] if high_y else b.lo[1], 0.0)


cdef bint hides(const View *v, const Wall *w, const Box *b) except -1 nogil:
    """Whether no point of a box is in front of a wall, in the directions that the wall fills."""
    cdef Box bounds = box_of(w)
    cdef int axis
    for axis in range(2):  # a box that is beyond the whole wall along one axis
        if (b.hi[axis] <= bounds.lo[axis] if v.quadrant.falling[axis]
                else b.lo[axis] >= bounds.hi[axis]):
            return True
    # The light is on the wall's left, so the corner furthest to that side decides.
    return side_of(start_of(w), end_of(w), corner(b, w.by < w.ay, w.bx > w.ax)) <= 0


cdef bint is_hidden(Quadrant *quadrant, Box b, double walls) except -1 nogil:
    """Whether the envelope hides a whole region of the grid.

    False too where it would cost more to find out than to add the region's walls.
    """
    cdef View *v = <View *>quadrant
    cdef Light *light = &v.light
    tick(&light.watch, JUDGING)
    b = common(b, &quadrant.box)
    if b.lo[0] > b.hi[0] or b.lo[1] > b.hi[1]:
        return True
    cdef int fx = quadrant.falling[0], fy = quadrant.falling[1]
    if same(2, corner(&b, fx, fy), light.origin):
        return False
    # The two corners beside the nearest one bound the directions that the region fills.
    cdef Heading low = towards(corner(&b, not fy, fx)), high = towards(corner(&b, fy, not fx))
    cdef const Envelope *e = &v.envelope
    cdef const Stretch *s = stretches_in(&e.stretches) + stretch_at(light, e, &low)
    cdef Py_ssize_t tests = FREE_TESTS + <Py_ssize_t>walls
    # The rim leaves no gap, so only the end marker has no wall.
    while s.wall != NO_WALL and turn(light, &s.start, &high) > 0:
        if tests == 0 or not hides(v, wall_at(light, s.wall), &b):
            return False
        s, tests = s + 1, tests - 1
        tick(&light.watch, JUDGING)
    return True


cdef int clear_recent(View *v, Py_ssize_t slots) except -1 nogil:
    v.recent.count = v.misses = 0
    reserve(&v.recent, slots, sizeof(int))
    memset(v.recent.data, 255, slots * sizeof(int))
    v.recent.count = slots
    return 0


cdef bint is_new(View *v, int wall) except -1 nogil:
    """A wall is offered for each cell that it is in. Adding it again is harmless, but slow.

    A slot for every wall would cost a small light in a large level too much to clear. So the cache
    grows with use, until no two walls share a slot.
    """
    if v.misses > v.recent.count // 2 and v.recent.count < v.light.scene.count:
        clear_recent(v, 4 * v.recent.count)
    cdef int *slot = <int *>v.recent.data + (wall & (v.recent.count - 1))
    if slot[0] == wall:
        return False
    slot[0], v.misses = wall, v.misses + 1
    return True


cdef int judge_wall(Quadrant *quadrant, int wall) except -1 nogil:
    cdef View *v = <View *>quadrant
    cdef Light *light = &v.light
    cdef const Wall *w = light.scene.walls + wall
    if sees(light.scene.layers, light.mask, wall) and is_new(v, wall) and not same_wall(w, &v.last):
        v.last = w[0]
        if not (v.mount.is_bent and passes_near(w, light.origin, v.mount.tolerance)):
            return add_wall(v, w[0])
    return tick(&light.watch, JUDGING)


cdef int light_quadrant(
    View *v, int number, const Heading *start, const Heading *stop
) except -1 nogil:
    """Add a quadrant's stretches to the outline, between two headings. NULL stands for its axis."""
    cdef int fx = number in (1, 2), fy = number >= 2
    cdef Point origin = v.light.origin, far = corner(&v.square, not fx, not fy)
    cdef Point on_x = Point(far.x, origin.y, 0.0), on_y = Point(origin.x, far.y, 0.0)
    cdef Wall diagonal = wall_between(origin, far)
    v.quadrant = Quadrant(box_of(&diagonal), [fx, fy], is_hidden, judge_wall)
    v.arc.start = start[0] if start else towards(on_y if number % 2 else on_x)
    v.arc.stop = stop[0] if stop else towards(on_x if number % 2 else on_y)
    if turn(&v.light, &v.arc.start, &v.arc.stop) <= 0:
        return 0
    clear_recent(v, max(v.recent.count, FIRST_SLOTS))
    v.last = wall_between(origin, origin)  # which casts no shadow
    cdef Buffer *stretches = &v.envelope.stretches
    stretches.count = 0
    cdef Py_ssize_t k
    for k in range(v.sides):
        add_wall(v, rim_side(v, k))
    merge_waiting(&v.light, &v.envelope)
    offer_outward(v.light.scene.grids, &v.quadrant)
    merge_waiting(&v.light, &v.envelope)
    return extend(&v.outline, stretches.data, stretches.count - 1, sizeof(Stretch))


cdef int light_arc(View *v, Arc *arc) except -1 nogil:
    """Add the vertices of an arc to the polygon, or for NULL those of a full turn."""
    cdef Light *light = &v.light
    cdef int first = 0, last = 3, k
    if arc:
        first = quadrant_of(light, &arc.start)
        last = quadrant_of(light, &arc.stop) + 4 * has_less_angle(light, &arc.stop, &arc.start)
    v.outline.count = light.walls.count = 0
    for k in range(first, last + 1):
        light_quadrant(v, k % 4, &arc.start if arc and k == first else NULL,
                       &arc.stop if arc and k == last else NULL)
    if v.mount.has_sector:
        drop_slivers(light, &v.mount, &v.outline, &arc.stop)
    return trace_outline(light, &v.polygon, &v.outline, &arc.stop if arc else NULL)


cdef int illuminate(View *v, Arc *cone) except -1 nogil:
    """Fill the polygon. The cone may be NULL."""
    cdef Arc[2] shared
    cdef Arc *arcs = &v.mount.sector if v.mount.has_sector else cone
    cdef int count = 1, k
    if v.mount.has_sector and cone:
        arcs, count = shared, shared_arcs(&v.light, cone, &v.mount.sector, shared)
    if count == 0:
        return add_vertex(&v.light, &v.polygon, v.light.origin)
    for k in range(count):
        light_arc(v, arcs + k if arcs else NULL)
    return close_polygon(&v.polygon, arcs != NULL)


cdef int set_rim(View *v, bytes ring) except -1:
    """Refuse a rim that overflows, or that rounding has brought onto the origin."""
    cdef double x = v.light.origin.x, y = v.light.origin.y, reach = v.light.reach
    v.square = Box([x - reach, y - reach], [x + reach, y + reach])
    if not (-INFINITY < v.square.lo[0] < x < v.square.hi[0] < INFINITY
            and -INFINITY < v.square.lo[1] < y < v.square.hi[1] < INFINITY):
        raise ValueError(f"reach must be positive, and give a square about {(x, y)} that "
                         f"doubles can hold, but is {reach}")
    v.ring, v.sides = <const char *>ring, len(ring) // (2 * sizeof(double))
    # Rounding keeps the order of the corners' x and of their y. So no side runs clockwise, and a
    # rim that avoids the origin closes round it.
    cdef Py_ssize_t k
    cdef Wall side
    for k in range(v.sides):
        side = rim_side(v, k)
        if passes_near(&side, v.light.origin, 0.0):
            raise ValueError(f"reach must give {v.sides} sides about {(x, y)} that doubles can "
                             f"hold, but is only {reach}")
    return 0


cdef Point direction_of(vector, str name) except *:
    cdef Point p
    read_point(as_point(vector, name, 2), "", 2, &p)
    if is_origin(2, p):
        raise ValueError(f"{name} must not be zero")
    return p


@guarded
def lit_polygon(
    Scene scene not None, origin, double reach, bytes ring not None, cone, facing, mask
):
    """The polygon as the bytes of (x, y, 0) rows.

    `ring` has the rim's corners for a reach of 1, as doubles. `cone` is None or two directions.
    """
    cdef View v
    memset(&v, 0, sizeof(View))
    read_point(as_point(origin, "origin", 2), "origin", 2, &v.light.origin)
    v.light.scene, v.light.mask = &scene.walls, read_mask(mask)
    v.light.reach, v.light.watch = reach, lone_watch()
    set_rim(&v, ring)
    cdef Arc edges
    cdef Point ahead
    if cone is not None:
        edges = Arc(along(direction_of(cone[0], "cone")), along(direction_of(cone[1], "cone")))
    if facing is not None:
        ahead = direction_of(facing, "facing")
    try:
        with nogil:
            if facing is not None:
                find_mount(&v.light, ahead, &v.mount)
            illuminate(&v, NULL if cone is None else &edges)
        return contents(&v.polygon, sizeof(Point))
    finally:
        release(&v.light.walls)
        release(&v.envelope.stretches)
        release(&v.envelope.runs)
        release(&v.envelope.merged)
        release(&v.recent)
        release(&v.outline)
        release(&v.polygon)

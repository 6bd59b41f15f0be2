# What a light sees in one quadrant.
#
# The view starts as the rim, the square or n-gon that bounds the light. Walls are laid over it from
# near to far, skipping the regions of the grid that it already hides.

cdef enum:
    FIRST_SLOTS = 1024  # for recent walls: a power of two, and enough for most rooms
    GLANCE = 64  # pieces that any region is worth testing against: about the cost of laying a cell

cdef struct Light:
    Quadrant quadrant  # the part of the square being worked on
    const Walls *scene
    uint32_t mask
    Eye eye
    Mount mount         # all zero without `facing`
    Box square
    double reach
    const char *ring    # the doubles (x, y) of the rim's corners, for a reach of 1 about (0, 0)
    Py_ssize_t sides
    Heading start       # the directions being worked on, within the quadrant
    Heading stop
    Envelope view
    Buffer outline      # the Pieces of the finished quadrants
    Buffer polygon      # Points
    Buffer recent       # ints: the scene's walls that were offered, each at its number's low bits
    Py_ssize_t entered  # how often one was put there
    Wall last           # that was laid; a copy of it would change nothing
    Watch watch


cdef inline Point rim_corner(const Light *v, Py_ssize_t k) noexcept nogil:
    cdef double[2] unit
    memcpy(unit, v.ring + k * sizeof(unit), sizeof(unit))  # bytes need not be aligned
    return Point(v.eye.origin.x + v.reach * unit[0], v.eye.origin.y + v.reach * unit[1], 0.0)


cdef inline Wall rim_side(const Light *v, Py_ssize_t k) noexcept nogil:
    return wall_between(rim_corner(v, k), rim_corner(v, k + 1 if k + 1 < v.sides else 0))


cdef int lay_wall(Light *v, Wall w) except -1 nogil:
    cdef Eye *eye = &v.eye
    cdef int sweep = side_of(eye.origin, start_of(&w), end_of(&w))
    tick(&v.watch, JUDGING)
    if sweep == 0:  # seen edge-on, or passing through the origin: no shadow
        return 0
    if sweep < 0:
        w = Wall(w.bx, w.by, w.ax, w.ay)

    # Clip its directions, less than a half turn, to those of the view, a quarter at most.
    cdef Heading low = towards(start_of(&w)), high = towards(end_of(&w))
    cdef int lead = turn(eye, &v.start, &low)
    if lead <= 0 and turn(eye, &v.start, &high) > 0:
        low = v.start
    elif lead <= 0 or turn(eye, &low, &v.stop) <= 0:
        return 0
    if turn(eye, &high, &v.stop) < 0:
        high = v.stop

    if eye.walls.count == INT_MAX:  # 64 GB of them, and a piece could not number the next
        with gil:
            PyErr_NoMemory()
    reserve(&eye.walls, 1, sizeof(Wall))
    (<Wall *>eye.walls.data)[eye.walls.count] = w
    eye.walls.count += 1
    return add_span(eye, &v.view, <int>eye.walls.count - 1, &low, &high, &v.watch)


cdef inline double corner(const Box *b, int axis, int high) noexcept nogil:
    return b.hi[axis] if high else b.lo[axis]


cdef bint hides(const Light *v, const Wall *w, const Box *b) except -1 nogil:
    """Whether no point of a box is in front of a wall, in the directions that the wall fills."""
    cdef Box bounds = box_of(w)
    cdef int axis
    for axis in range(2):
        if (b.hi[axis] <= bounds.lo[axis] if v.quadrant.falling[axis]
                else b.lo[axis] >= bounds.hi[axis]):
            return True
    cdef Point front = Point(corner(b, 0, w.by < w.ay), corner(b, 1, w.bx > w.ax), 0.0)
    return side_of(start_of(w), end_of(w), front) <= 0


cdef bint hidden(Quadrant *quadrant, Box b, double walls) except -1 nogil:
    """False too where it would cost more to find out than to lay the region's walls."""
    cdef Light *v = <Light *>quadrant
    tick(&v.watch, JUDGING)
    b = common(b, &quadrant.box)
    if b.lo[0] > b.hi[0] or b.lo[1] > b.hi[1]:
        return True
    cdef int fx = v.quadrant.falling[0], fy = v.quadrant.falling[1]
    if same(2, Point(corner(&b, 0, fx), corner(&b, 1, fy), 0.0), v.eye.origin):
        return False
    cdef Heading low = towards(Point(corner(&b, 0, not fy), corner(&b, 1, fx), 0.0))
    cdef Heading high = towards(Point(corner(&b, 0, fy), corner(&b, 1, not fx), 0.0))
    cdef const Piece *piece = pieces_of(&v.view.pieces) + piece_at(&v.eye, &v.view, &low)
    cdef Py_ssize_t allowance = GLANCE + <Py_ssize_t>walls
    # The rim leaves no gap, so only the last piece has no wall.
    while piece.wall != NO_WALL and turn(&v.eye, &piece.start, &high) > 0:
        if allowance == 0 or not hides(v, wall_at(&v.eye, piece.wall), &b):
            return False
        piece, allowance = piece + 1, allowance - 1
        tick(&v.watch, JUDGING)
    return True


cdef int forget_walls(Light *v, Py_ssize_t slots) except -1 nogil:
    v.recent.count = v.entered = 0
    reserve(&v.recent, slots, sizeof(int))
    memset(v.recent.data, 255, slots * sizeof(int))
    v.recent.count = slots
    return 0


cdef bint is_new(Light *v, int wall) except -1 nogil:
    """A wall is offered for each cell that it is in. Laying it again is harmless, but slow.

    A slot for every wall would cost a small light in a large level too much to clear. So the slots
    grow with use, until no two walls share one.
    """
    if v.entered > v.recent.count // 2 and v.recent.count < v.scene.count:
        forget_walls(v, 4 * v.recent.count)
    cdef int *slot = <int *>v.recent.data + (wall & (v.recent.count - 1))
    if slot[0] == wall:
        return False
    slot[0], v.entered = wall, v.entered + 1
    return True


cdef int lay_offered(Quadrant *quadrant, int wall) except -1 nogil:
    cdef Light *v = <Light *>quadrant
    if sees(v.scene.layers, v.mask, wall) and is_new(v, wall):
        if not same_wall(v.scene.walls + wall, &v.last):
            v.last = v.scene.walls[wall]
            if not (v.mount.is_bent and passes_near(&v.last, v.eye.origin, v.mount.tolerance)):
                return lay_wall(v, v.last)
    return tick(&v.watch, JUDGING)


cdef int light_quadrant(
    Light *v, int number, const Heading *start, const Heading *stop
) except -1 nogil:
    """Add a quadrant's pieces to the outline, between two headings if they are not NULL."""
    cdef int axis = number & 1
    v.quadrant.falling[0], v.quadrant.falling[1] = number in (1, 2), number >= 2
    v.quadrant.hidden, v.quadrant.judge = hidden, lay_offered
    cdef Point origin = v.eye.origin
    cdef Point far = Point(corner(&v.square, 0, not v.quadrant.falling[0]),
                           corner(&v.square, 1, not v.quadrant.falling[1]), 0.0)
    cdef Point on_x = Point(far.x, origin.y, 0.0), on_y = Point(origin.x, far.y, 0.0)
    cdef Wall diagonal = wall_between(origin, far)
    v.quadrant.box = box_of(&diagonal)
    v.start = start[0] if start else towards(on_y if axis else on_x)
    v.stop = stop[0] if stop else towards(on_x if axis else on_y)
    if turn(&v.eye, &v.start, &v.stop) <= 0:
        return 0
    forget_walls(v, max(v.recent.count, FIRST_SLOTS))
    v.last = wall_between(origin, origin)  # which casts no shadow
    v.view.pieces.count = 0
    cdef Py_ssize_t k
    for k in range(v.sides):
        lay_wall(v, rim_side(v, k))
    merge_waiting(&v.eye, &v.view, &v.watch)
    offer_outward(v.scene.grids, v.scene.grids, &v.quadrant)
    merge_waiting(&v.eye, &v.view, &v.watch)
    cdef const Piece *pieces = pieces_of(&v.view.pieces)
    for k in range(v.view.pieces.count - 1):
        add_piece(&v.outline, &pieces[k].start, pieces[k].wall)
    return 0

# The visibility polygon, as the nearest wall in each direction, one quadrant at a time.
#
# The view is a list of pieces in counter-clockwise order, each an interval of directions and the
# wall that fills it. It starts as the bounding square, and walls are laid over it from near to
# far, skipping regions of the grid that it already hides. Directions stay symbolic, so crossing
# walls are ordered exactly, and nothing is rounded until the polygon is written out.

cdef enum:
    RECENT = 1024  # walls remembered, to avoid laying a wall again for each cell that it is in

cdef struct Piece:
    Bearing start  # it ends where the next one starts
    Wall wall      # running counter-clockwise about the origin

cdef struct Light:
    Quadrant quadrant  # the part of the square being worked on
    const Walls *scene
    uint32_t mask
    Point origin
    Bearing stop    # where the last piece ends
    Buffer pool     # every Piece made
    Buffer order    # the current ones, as places in the pool
    Buffer patch    # those that will replace some of them
    Buffer outline  # the finished Pieces of all quadrants
    Buffer polygon  # Points
    int[RECENT] recent
    Wall last       # that was laid; a copy of it would change nothing
    Watch watch


cdef inline Bearing straight(Point base, Point tip) noexcept nogil:
    return Bearing(STRAIGHT, wall_between(base, tip), wall_between(base, tip))


cdef inline bint aims_at_point(const Light *v, const Bearing *b) noexcept nogil:
    return b.aim == STRAIGHT and same(2, start_of(&b.first), v.origin)


cdef inline bint aims_at_end(const Light *v, const Bearing *b, const Wall *w) noexcept nogil:
    return aims_at_point(v, b) and (same(2, end_of(&b.first), start_of(w))
                                    or same(2, end_of(&b.first), end_of(w)))


cdef int turn(const Light *v, const Bearing *a, const Bearing *b) except -2 nogil:
    """Positive if b is counter-clockwise from a."""
    if aims_at_point(v, a) and aims_at_point(v, b):
        if same(2, end_of(&a.first), end_of(&b.first)):
            return 0
        return side_of(v.origin, end_of(&a.first), end_of(&b.first))
    return bearing_turn(v.origin, a, b)


cdef int depth_order(
    const Light *v, const Bearing *b, const Wall *s, const Wall *w
) except -2 nogil:
    """Negative if s is nearer than w along a bearing."""
    if aims_at_end(v, b, s):
        return -side_of(start_of(w), end_of(w), end_of(&b.first))
    if aims_at_end(v, b, w):
        return side_of(start_of(s), end_of(s), end_of(&b.first))
    cdef Bearing crossing = Bearing(CROSSING, s[0], w[0])
    return turn(v, b, &crossing)


cdef inline Piece *piece(const Light *v, Py_ssize_t i) noexcept nogil:
    return <Piece *>v.pool.data + (<int *>v.order.data)[i]


cdef inline Bearing *piece_end(Light *v, Py_ssize_t i) noexcept nogil:
    return &piece(v, i + 1).start if i + 1 < v.order.count else &v.stop


cdef Py_ssize_t piece_at(const Light *v, const Bearing *b) except -1 nogil:
    """The last piece that starts at or before a bearing of the quadrant, or else the first."""
    cdef Py_ssize_t low = 0, high = v.order.count, middle
    while high - low > 1:
        middle = (low + high) // 2
        if turn(v, &piece(v, middle).start, b) >= 0:
            low = middle
        else:
            high = middle
    return low


cdef int add_piece(Light *v, Bearing start, Wall wall) except -1 nogil:
    """Append to the patch, unless its last piece already shows this wall."""
    if v.patch.count and memcmp(&(<Piece *>v.pool.data)[v.pool.count - 1].wall, &wall,
                                sizeof(Wall)) == 0:
        return 0
    reserve(&v.pool, 1, sizeof(Piece))
    reserve(&v.patch, 1, sizeof(int))
    (<Piece *>v.pool.data)[v.pool.count] = Piece(start, wall)
    (<int *>v.patch.data)[v.patch.count] = <int>v.pool.count
    v.pool.count += 1
    v.patch.count += 1
    return 0


cdef Py_ssize_t apply_patch(Light *v, Py_ssize_t first, Py_ssize_t stop) except -1 nogil:
    """Put the patch in the place of order[first:stop], and return the place after it."""
    cdef Py_ssize_t count = v.patch.count
    reserve(&v.order, count, sizeof(int))
    cdef int *order = <int *>v.order.data
    memmove(order + first + count, order + stop, (v.order.count - stop) * sizeof(int))
    memcpy(order + first, v.patch.data, count * sizeof(int))
    v.order.count += count - (stop - first)
    v.patch.count = 0
    return first + count


cdef int lay_wall(Light *v, Wall s) except -1 nogil:
    cdef int sweep = side_of(v.origin, start_of(&s), end_of(&s))
    if sweep == 0:  # seen edge-on, or passing through the origin: no shadow
        return 0
    if sweep < 0:
        s = Wall(s.bx, s.by, s.ax, s.ay)

    # Clip its directions, less than a half turn, to those of the view, a quarter at most.
    cdef Bearing low = straight(v.origin, start_of(&s)), high = straight(v.origin, end_of(&s))
    cdef Bearing left, right = piece(v, 0).start
    cdef int lead = turn(v, &right, &low)
    if lead <= 0 and turn(v, &right, &high) > 0:
        low = right
    elif lead <= 0 or turn(v, &low, &v.stop) <= 0:
        return 0
    if turn(v, &high, &v.stop) < 0:
        high = v.stop

    cdef Py_ssize_t i = piece_at(v, &low), first = i
    cdef bint is_first = True
    cdef int rest = -1, at_left, at_right
    cdef Piece old
    while rest < 0:
        old, right = piece(v, i)[0], piece_end(v, i)[0]
        rest = turn(v, &high, &right)  # positive if the piece goes on past the wall
        left = low if is_first else old.start
        if rest > 0:
            right = high
        at_left = at_right = 0
        if not same_wall(&s, &old.wall):  # which would tie everywhere, and only exactly
            at_left = depth_order(v, &left, &s, &old.wall)
            at_right = depth_order(v, &right, &s, &old.wall)
        if at_left < 0 or at_right < 0:
            if v.patch.count == 0:
                first = i
            if at_left > 0 or (is_first and turn(v, &old.start, &low) > 0):
                add_piece(v, old.start, old.wall)
            add_piece(v, Bearing(CROSSING, s, old.wall) if at_left > 0 else left, s)
            if at_right > 0 or rest > 0:
                add_piece(v, Bearing(CROSSING, old.wall, s) if at_right > 0 else right, old.wall)
        elif v.patch.count:
            i = apply_patch(v, first, i)
        i, is_first = i + 1, False
        tick(&v.watch, JUDGING)
    if v.patch.count:
        apply_patch(v, first, i)
    return 0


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


cdef bint hidden(Quadrant *quadrant, Box b) except -1 nogil:
    cdef Light *v = <Light *>quadrant
    b = common(b, &quadrant.box)
    if b.lo[0] > b.hi[0] or b.lo[1] > b.hi[1]:
        return True
    cdef int fx = v.quadrant.falling[0], fy = v.quadrant.falling[1]
    if same(2, Point(corner(&b, 0, fx), corner(&b, 1, fy), 0.0), v.origin):
        return False
    cdef Bearing low = straight(v.origin, Point(corner(&b, 0, not fy), corner(&b, 1, fx), 0.0))
    cdef Bearing high = straight(v.origin, Point(corner(&b, 0, fy), corner(&b, 1, not fx), 0.0))
    if turn(v, &low, &v.stop) <= 0:
        return True
    cdef Py_ssize_t i = piece_at(v, &low)
    while i < v.order.count and turn(v, &piece(v, i).start, &high) > 0:
        tick(&v.watch, JUDGING)
        if not hides(v, &piece(v, i).wall, &b):
            return False
        i += 1
    return True


cdef int lay_offered(Quadrant *quadrant, int wall) except -1 nogil:
    cdef Light *v = <Light *>quadrant
    if v.recent[wall % RECENT] != wall and sees(v.scene.layers, v.mask, wall):
        v.recent[wall % RECENT] = wall
        if not same_wall(v.scene.walls + wall, &v.last):
            v.last = v.scene.walls[wall]
            lay_wall(v, v.last)
    return tick(&v.watch, JUDGING)


cdef int light_quadrant(
    Light *v, const Box *square, int number, const Bearing *start, const Bearing *stop
) except -1 nogil:
    """Add a quadrant's pieces to the outline, between two bearings if they are not NULL."""
    cdef int axis = number & 1
    v.quadrant.falling[0], v.quadrant.falling[1] = number in (1, 2), number >= 2
    cdef Point far = Point(corner(square, 0, not v.quadrant.falling[0]),
                           corner(square, 1, not v.quadrant.falling[1]), 0.0)
    cdef Point on_x = Point(far.x, v.origin.y, 0.0), on_y = Point(v.origin.x, far.y, 0.0)
    cdef Point first = on_y if axis else on_x, last = on_x if axis else on_y
    cdef Wall diagonal = wall_between(v.origin, far)
    cdef Bearing begin = start[0] if start else straight(v.origin, first)
    v.quadrant.box = box_of(&diagonal)
    v.stop = stop[0] if stop else straight(v.origin, last)
    if turn(v, &begin, &v.stop) <= 0:
        return 0
    memset(v.recent, 255, sizeof(v.recent))
    v.last = wall_between(v.origin, v.origin)  # which casts no shadow
    v.pool.count = v.order.count = 0
    add_piece(v, begin, wall_between(first, far))
    apply_patch(v, 0, 0)
    lay_wall(v, wall_between(far, last))
    offer_outward(v.scene.grids, v.scene.grids, &v.quadrant)
    cdef Py_ssize_t i
    reserve(&v.outline, v.order.count, sizeof(Piece))
    for i in range(v.order.count):
        (<Piece *>v.outline.data)[v.outline.count] = piece(v, i)[0]
        v.outline.count += 1
    return 0

# Where walls meet at a point, only the first on each side of a direction can be reached from it.

cdef enum:
    LEFT
    RIGHT

cdef struct Flanks:
    Around around  # about the joint
    const Walls *scene
    uint32_t mask
    Wall way
    int[2] wall    # on the way's left and right, less than half a turn from it; or NO_WALL
    Wall[2] spoke  # from the joint along each


cdef inline int turn_from(Wall first, Wall second) except -2 nogil:
    """Positive if the second's direction is counter-clockwise from the first's."""
    cdef Bearing one = Bearing(STRAIGHT, first, first), two = Bearing(STRAIGHT, second, second)
    return bearing_turn(start_of(&first), &one, &two)


cdef inline bint runs_with(const Wall *w, const Wall *parallel) noexcept nogil:
    cdef Point u = step_of(start_of(w), end_of(w), SEGMENT)
    cdef Point v = step_of(start_of(parallel), end_of(parallel), SEGMENT)
    return (u.x > 0) == (v.x > 0) and (u.y > 0) == (v.y > 0)


cdef int add_flank(Flanks *f, int wall, Point end) except -1 nogil:
    """A wall that lies along the way has the way on its own left."""
    cdef Wall spoke = wall_between(f.around.p, end)
    cdef int turn = turn_from(f.way, spoke)
    if same(2, f.around.p, end) or (turn == 0 and not runs_with(&spoke, &f.way)):
        return 0
    if turn == 0:
        turn = -1 if runs_with(f.scene.walls + wall, &f.way) else 1
    cdef int side = LEFT if turn > 0 else RIGHT
    cdef int lead = 1 if f.wall[side] == NO_WALL else turn * turn_from(spoke, f.spoke[side])
    if lead > 0 or (lead == 0 and wall < f.wall[side]):
        f.wall[side], f.spoke[side] = wall, spoke
    return 0


cdef int judge_flank(Around *around, int wall) except -1 nogil:
    cdef Flanks *f = <Flanks *>around
    cdef const Wall *w = f.scene.walls + wall
    if sees(f.scene.layers, f.mask, wall) and is_within(around.p, w, 0.0):
        add_flank(f, wall, start_of(w))
        add_flank(f, wall, end_of(w))
    return tick(around.watch, 16 * JUDGING)


cdef int find_flanks(const Sweep *s, Point joint, Wall way, Flanks *f) except -1 nogil:
    f.around = Around(joint, 0.0, judge_flank, s.band.watch)
    f.scene, f.mask, f.way = s.scene, s.mask, way
    f.wall[LEFT] = f.wall[RIGHT] = NO_WALL
    return offer_around(s.scene.grids, &f.around)


cdef int wall_in_front(const Sweep *s, Point start, Point end, Point tip) except -2 nogil:
    """For a point that met the best wall at about its tip: another there may hide that one."""
    cdef Flanks f
    cdef Wall path = wall_between(start, end)
    if same(2, start, tip) or not is_within(tip, &path, 0.0):
        return s.best
    find_flanks(s, tip, wall_between(tip, start), &f)
    cdef int low = min(f.wall[LEFT], f.wall[RIGHT]), high = max(f.wall[LEFT], f.wall[RIGHT])
    return low if low != NO_WALL else high if high != NO_WALL else s.best

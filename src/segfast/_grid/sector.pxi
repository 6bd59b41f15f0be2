# The directions that are lit: a cone, the sector that the light faces, or what the two share.

cdef struct Arc:  # counter-clockwise; more than nothing, and less than a full turn
    Heading start
    Heading stop

cdef struct Spokes:  # the search for the walls that leave the origin on either side of a direction
    Quadrant quadrant
    Light *light
    Heading facing
    bint found
    Arc sector


cdef inline bint holds(const Eye *eye, const Arc *arc, const Heading *h) except -1 nogil:
    """An arc holds its start, and not its stop."""
    return comes_first(eye, &arc.start, h, &arc.stop)


cdef inline bint is_full_turn(const Eye *eye, const Arc *arc) except -1 nogil:
    """Whether its ends are one direction, as while only one spoke is known."""
    return not holds(eye, arc, &arc.start)


cdef bint touches(const Wall *w, Point p) except -1 nogil:
    cdef TwoShapes q = against(p, p, SEGMENT, w)
    return meets(&q)


cdef int add_spoke(Spokes *s, Point end) except -1 nogil:
    """A spoke along `facing` starts the sector, so the side on its left is lit."""
    cdef const Eye *eye = &s.light.eye
    cdef Heading spoke = towards(end)
    if same(2, end, eye.origin):
        return 0
    if not s.found:
        s.found, s.sector = True, Arc(spoke, spoke)
    elif is_full_turn(eye, &s.sector) or holds(eye, &s.sector, &spoke):
        # The spoke cuts the sector in two. A cut at its very start leaves it as it is.
        if comes_first(eye, &s.sector.start, &s.facing, &spoke):
            s.sector.stop = spoke
        else:
            s.sector.start = spoke
    return 0


cdef bint never_hidden(Quadrant *quadrant, Box b, double walls) except -1 nogil:
    return False


cdef int judge_spokes(Quadrant *quadrant, int wall) except -1 nogil:
    cdef Spokes *s = <Spokes *>quadrant
    cdef Light *v = s.light
    cdef const Wall *w = v.scene.walls + wall
    if sees(v.scene.layers, v.mask, wall) and touches(w, v.eye.origin):
        add_spoke(s, start_of(w))
        add_spoke(s, end_of(w))
    return tick(&v.watch, 4 * JUDGING)


cdef bint find_sector(Light *v, Point facing, Arc *sector) except -1 nogil:
    """False if walls leave the origin in fewer than two directions, and so part nothing."""
    cdef Spokes s
    cdef Wall spot = wall_between(v.eye.origin, v.eye.origin)
    s.quadrant = Quadrant(box_of(&spot), [0, 0], never_hidden, judge_spokes)
    s.light, s.facing, s.found = v, along(facing), False
    offer_outward(v.scene.grids, v.scene.grids, &s.quadrant)
    if not s.found or is_full_turn(&v.eye, &s.sector):
        return False
    sector[0] = s.sector
    return True


cdef int shared_arcs(const Eye *eye, const Arc *a, const Arc *b, Arc *shared) except -1 nogil:
    """Fill up to two arcs and count them. Each starts where one of a and b starts in the other."""
    cdef int count = 0, k
    if holds(eye, b, &a.start):
        shared[count].start, count = a.start, count + 1
    if holds(eye, a, &b.start) and comes_first(eye, &a.start, &a.start, &b.start):
        shared[count].start, count = b.start, count + 1
    for k in range(count):
        shared[k].stop = a.stop if comes_first(eye, &shared[k].start, &a.stop, &b.stop) else b.stop
    return count

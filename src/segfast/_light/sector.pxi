# The directions that are lit: a cone, the sector that the light faces, or what the two share.

cdef struct Arc:  # counter-clockwise; more than nothing, and less than a full turn
    Heading start
    Heading stop

cdef struct Sector:
    Arc arc
    Wall start_wall  # each runs towards the end of its own that the arc's edge aims at
    Wall stop_wall

cdef struct Spokes:  # the search for the walls that leave the origin on either side of a direction
    Quadrant quadrant
    Light *light
    Heading facing
    bint found
    Sector sector


cdef inline bint holds(const Eye *eye, const Arc *arc, const Heading *h) except -1 nogil:
    """An arc holds its start, and not its stop."""
    return comes_first(eye, &arc.start, h, &arc.stop)


cdef inline bint is_full_turn(const Eye *eye, const Arc *arc) except -1 nogil:
    """Whether its ends are one direction, as while only one spoke is known."""
    return not holds(eye, arc, &arc.start)


cdef int add_spoke(Spokes *s, Wall w) except -1 nogil:
    """The spoke to a wall's end. One along `facing` starts the sector, so its left side is lit."""
    cdef const Eye *eye = &s.light.eye
    cdef Heading spoke = towards(end_of(&w))
    cdef Wall end = wall_between(end_of(&w), end_of(&w))
    cdef Arc *arc = &s.sector.arc
    if passes_near(&end, eye.origin, s.light.mount.tolerance):
        return 0
    if not s.found:
        s.found, s.sector = True, Sector(Arc(spoke, spoke), w, w)
    elif is_full_turn(eye, arc) or holds(eye, arc, &spoke):
        # The spoke cuts the sector in two. A cut at its very start leaves it as it is.
        if comes_first(eye, &arc.start, &s.facing, &spoke):
            arc.stop, s.sector.stop_wall = spoke, w
        else:
            arc.start, s.sector.start_wall = spoke, w
    return 0


cdef int judge_spokes(Quadrant *quadrant, int wall) except -1 nogil:
    cdef Spokes *s = <Spokes *>quadrant
    cdef Light *v = s.light
    cdef const Wall *w = v.scene.walls + wall
    if sees(v.scene.layers, v.mask, wall) and passes_near(w, v.eye.origin, v.mount.tolerance):
        v.mount.is_bent = v.mount.is_bent or not touches(w, v.eye.origin)
        add_spoke(s, wall_between(end_of(w), start_of(w)))
        add_spoke(s, w[0])
    return tick(&v.watch, 4 * JUDGING)


cdef bint find_sector(Light *v, Point facing, Sector *sector) except -1 nogil:
    """Fill v.mount too. False if walls leave the origin in fewer than two directions."""
    cdef Spokes s
    v.mount.origin = v.eye.origin
    find_tolerance(&v.mount, v.scene, v.mask, v.reach, &v.watch)
    s.quadrant = Quadrant(box_about(v.eye.origin, v.mount.tolerance), [0, 0], never_hidden,
                          judge_spokes)
    s.light, s.facing, s.found = v, along(facing), False
    offer_outward(v.scene.grids, v.scene.grids, &s.quadrant)
    if not s.found or is_full_turn(&v.eye, &s.sector.arc):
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

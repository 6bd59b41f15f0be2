# Which faces are inside any polygon, by the even-odd rule for each.
#
# A depth-first walk starts outside them all. Stepping over a piece, either way, enters or leaves
# each polygon that the piece bounds. No coordinate is read, so a bent piece cannot mislead it.

cdef struct Cover:
    const int64_t *starts
    const int64_t *polygons
    char *is_in    # for each polygon
    int64_t depth  # how many are set


cdef int step_over(Cover *cover, int piece, Watch *watch) except -1 nogil:
    cdef int64_t k
    for k in range(cover.starts[piece], cover.starts[piece + 1]):
        cover.is_in[cover.polygons[k]] ^= 1
        cover.depth += 1 if cover.is_in[cover.polygons[k]] else -1
    return tick(watch, STEP * (cover.starts[piece + 1] - cover.starts[piece]))


cdef object find_cover(
    const Plane *g, const int64_t *starts, const int64_t *polygons, Py_ssize_t count
):
    cdef list scratch = []
    cdef Cover cover = Cover(starts, polygons, <char *>new_array(scratch, count, 1), 0)
    result = np.zeros(g.rooms + 1, "?")
    cdef char *is_covered = <char *>items_of(result, 1)
    # These two have a place at OUTSIDE. They and `later` hold a side plus 1, or 0 for none.
    cdef int *untried = new_ints(scratch, g.rooms + 1) + 1  # the first of a face's sides
    cdef int *way_back = new_ints(scratch, g.rooms + 1) + 1
    cdef int *later = new_ints(scratch, 2 * g.pieces)       # the next of the same face
    cdef int side, beyond, face = OUTSIDE
    cdef Watch watch = lone_watch()
    with nogil:
        for side in range(2 * g.pieces):
            later[side], untried[g.face[side]] = untried[g.face[side]], side + 1
        while untried[face] or face != OUTSIDE:
            if untried[face]:
                side = untried[face] - 1
                untried[face], beyond = later[side], g.face[side ^ 1]
                if beyond == OUTSIDE or way_back[beyond]:
                    continue
                step_over(&cover, side >> 1, &watch)
                way_back[beyond], is_covered[beyond] = (side ^ 1) + 1, cover.depth > 0
            else:
                side = way_back[face] - 1
                step_over(&cover, side >> 1, &watch)
            face = g.face[side ^ 1]
    return result

"""Building a lower envelope, one wall at a time. envelope.pxd describes it.

Two envelopes merge in one pass. Merging each wall straight into a long envelope could cost its
whole length each time. So walls wait, and are merged with each other as in a merge sort, until they
are enough to pay for that pass. The envelope of m segments has O(m alpha(m)) stretches, so m walls
cost O(m alpha(m) log m) however they lie.
"""

from libc.string cimport memcpy, memmove

from segfast._core.buffer cimport push, reserve
from segfast._core.interrupts cimport tick
from segfast._exact.predicates.walls cimport side_of
from segfast._exact.shapes cimport Wall, end_of, same_wall, start_of
from segfast._grid.cells cimport NO_WALL
from segfast._grid.scene cimport JUDGING
from segfast._light.headings cimport aims_at_end, tip_of, to_crossing, turn, wall_at

cdef enum:
    SHORT = 64  # stretches; up to here a wall is merged at once, and so hides others sooner
    # Beyond that, a pass is made once there is a waiting wall for every so many stretches. A wall
    # then pays less for the pass than for the merges before it.
    STRETCHES_PER_WALL = 8


cdef Py_ssize_t stretch_at(const Light *light, const Envelope *e, const Heading *h) except -1 nogil:
    cdef Py_ssize_t low = 0, high = e.stretches.count, middle
    while high - low > 1:
        middle = (low + high) // 2
        if turn(light, &stretches_in(&e.stretches)[middle].start, h) >= 0:
            low = middle
        else:
            high = middle
    return low


cdef int depth_order(const Light *light, const Heading *h, int wall, int rival) except -2 nogil:
    """Negative if a wall is nearer than its rival along a heading that meets both."""
    cdef const Wall *w = wall_at(light, wall)
    cdef const Wall *r = wall_at(light, rival)
    # The light is on the left of every wall, so an end that is left of the other wall is nearer.
    if aims_at_end(h, w):
        return 0 if aims_at_end(h, r) else -side_of(start_of(r), end_of(r), tip_of(h))
    if aims_at_end(h, r):
        return side_of(start_of(w), end_of(w), tip_of(h))
    cdef Heading crossing = to_crossing(wall, rival)
    return turn(light, h, &crossing)


cdef inline int append(Buffer *merged, const Heading *start, int wall) except -1 nogil:
    """Start a stretch, unless the last one has the same wall and so simply goes on."""
    if merged.count == 0 or stretches_in(merged)[merged.count - 1].wall != wall:
        (<Stretch *>push(merged, sizeof(Stretch)))[0] = Stretch(start[0], wall)
    return 0


cdef int append_nearer(
    const Light *light, Buffer *merged, const Heading *start, const Heading *stop, int old,
    int fresh,
) except -1 nogil:
    """Append what is seen of two walls that both fill an interval. A tie goes to the old one."""
    if old == NO_WALL or fresh == NO_WALL:
        return append(merged, start, fresh if old == NO_WALL else old)
    if same_wall(wall_at(light, old), wall_at(light, fresh)):  # a tie that is slow to prove
        return append(merged, start, old)
    cdef int at_start = depth_order(light, start, fresh, old)
    cdef int at_stop = depth_order(light, stop, fresh, old)
    if at_start * at_stop >= 0:
        return append(merged, start, fresh if at_start + at_stop < 0 else old)
    cdef Heading crossing = to_crossing(fresh, old) if at_start > 0 else to_crossing(old, fresh)
    append(merged, start, crossing.back)
    return append(merged, &crossing, crossing.front)


cdef int merge(
    Light *light, Buffer *into, Py_ssize_t first, const Stretch *run, Py_ssize_t count,
    Buffer *merged,
) except -1 nogil:
    """Merge a run of `count` new stretches with the old ones of `into` from `first` on.

    The run may lie just past the end of `into`: it is all read before that is written.
    """
    cdef const Stretch *old = stretches_in(into)
    cdef Py_ssize_t i = first, j = 0
    cdef int old_wall = NO_WALL, new_wall = NO_WALL, order
    cdef const Heading *start = NULL
    cdef const Heading *stop
    merged.count = 0
    while j < count:
        order = turn(light, &old[i].start, &run[j].start) if i < into.count else -1
        stop = &old[i].start if order >= 0 else &run[j].start
        if start != NULL:
            append_nearer(light, merged, start, stop, old_wall, new_wall)
        if order >= 0:
            old_wall, i = old[i].wall, i + 1
        if order <= 0:
            new_wall, j = run[j].wall, j + 1
        start = stop
        tick(&light.watch, JUDGING)
    append(merged, start, old_wall)

    # The result takes the place of the old stretches that were passed.
    cdef Py_ssize_t growth = merged.count - (i - first), rest = into.count - i
    if growth:
        reserve(into, growth, sizeof(Stretch))
        memmove(stretches_in(into) + i + growth, stretches_in(into) + i, rest * sizeof(Stretch))
        into.count += growth
    memcpy(stretches_in(into) + first, merged.data, merged.count * sizeof(Stretch))
    return 0


cdef int merge_newest_run(Light *light, Envelope *e) except -1 nogil:
    """Merge it into the run before it, or into the envelope itself if there is none."""
    e.run_count -= 1
    cdef Py_ssize_t start = e.run_starts[e.run_count], count = e.runs.count - start
    cdef const Stretch *run = stretches_in(&e.runs) + start
    e.runs.count = start
    if e.run_count:
        return merge(light, &e.runs, e.run_starts[e.run_count - 1], run, count, &e.merged)
    return merge(light, &e.stretches, stretch_at(light, e, &run.start), run, count, &e.merged)


cdef int merge_waiting(Light *light, Envelope *e) except -1 nogil:
    while e.run_count:
        merge_newest_run(light, e)
    e.waiting = 0
    return 0


cdef int add_to_envelope(
    Light *light, Envelope *e, int wall, const Heading *start, const Heading *stop
) except -1 nogil:
    e.run_starts[e.run_count] = e.runs.count
    e.run_count += 1
    e.waiting += 1
    (<Stretch *>push(&e.runs, sizeof(Stretch)))[0] = Stretch(start[0], wall)
    (<Stretch *>push(&e.runs, sizeof(Stretch)))[0] = Stretch(stop[0], NO_WALL)
    if e.stretches.count <= SHORT or e.waiting >= e.stretches.count // STRETCHES_PER_WALL:
        return merge_waiting(light, e)
    cdef int carries = e.waiting
    while carries % 2 == 0:  # runs of equally many walls merge, as a binary counter carries
        merge_newest_run(light, e)
        carries //= 2
    return 0

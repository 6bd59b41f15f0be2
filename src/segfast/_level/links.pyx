"""Which of the segments round a vertex are linked to it."""

from libc.stdint cimport int64_t

from segfast._batch.watch cimport Watch, lone_watch, tick


def label_neighbours(
    const int64_t[::1] vertex, const int64_t[::1] segment, const int64_t[::1] owner,
    const int64_t[::1] starts, const int64_t[::1] linked, int64_t[::1] labels,
    int64_t[:, ::1] spare,
):
    """Label each (vertex, segment) entry with the entry that stands for its connected group.

    The entries are sorted by vertex. The group of the vertex's own segment, `owner`, gets -1.
    Segment s meets linked[starts[s]:starts[s + 1]]. `spare` is two rows of -1 for each segment.
    """
    cdef Py_ssize_t first = 0, stop, entry, seed, size, k, current
    cdef Watch watch = lone_watch()
    cdef int64_t[::1] waiting = spare[0]  # the entry of each segment that has no label yet
    cdef int64_t[::1] stack = spare[1]
    with nogil:
        while first < vertex.shape[0]:
            stop = first
            while stop < vertex.shape[0] and vertex[stop] == vertex[first]:
                waiting[segment[stop]] = stop
                stop += 1
            for entry in range(first - 1, stop):
                seed = owner[vertex[first]] if entry < first else segment[entry]
                if waiting[seed] < 0:
                    continue
                stack[0], size = seed, 1
                labels[waiting[seed]], waiting[seed] = -1 if entry < first else entry, -1
                while size:
                    size -= 1
                    current = stack[size]
                    for k in range(starts[current], starts[current + 1]):
                        if waiting[linked[k]] >= 0:
                            labels[waiting[linked[k]]] = -1 if entry < first else entry
                            waiting[linked[k]], stack[size] = -1, linked[k]
                            size += 1
                    tick(&watch, 4 * (1 + starts[current + 1] - starts[current]))
            first = stop

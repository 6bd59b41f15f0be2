"""Which of the segments round a vertex are linked to it."""

from libc.stdint cimport int64_t

from segfast._batch.watch cimport Watch, lone_watch, tick
from segfast._input.memory cimport items_of


cdef inline int64_t *integers(array) except? NULL:
    return <int64_t *>items_of(array, sizeof(int64_t))


def label_neighbours(vertices, segments, owners, link_starts, links, found, spare):
    """Label each (vertex, segment) entry with the entry that stands for its connected group.

    All are contiguous int64 arrays, and the labels go into `found`. The entries are sorted by
    vertex. The group of the vertex's own segment, its owner, gets -1. Segment s meets
    links[link_starts[s]:link_starts[s + 1]]. `spare` is two rows of -1 for each segment.
    """
    cdef Py_ssize_t first = 0, stop, entry, seed, size, k, current, count = len(vertices)
    cdef const int64_t *vertex = integers(vertices)
    cdef const int64_t *segment = integers(segments)
    cdef const int64_t *owner = integers(owners)
    cdef const int64_t *starts = integers(link_starts)
    cdef const int64_t *linked = integers(links)
    cdef int64_t *labels = integers(found)
    cdef Watch watch = lone_watch()
    cdef int64_t *waiting = integers(spare)  # the entry of each segment that has no label yet
    cdef int64_t *stack = waiting + <Py_ssize_t>len(spare[0])
    with nogil:
        while first < count:
            stop = first
            while stop < count and vertex[stop] == vertex[first]:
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

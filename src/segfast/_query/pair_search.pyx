"""The compiled half of the driver of pairs. pair_search.pxd has the contract of a search."""

from segfast._core.buffer cimport contents, empty, release
from segfast._core.interrupts cimport has_time, lone_watch

from segfast._core.machine import guarded


cdef class PairSearch:
    cdef int advance(self, Slice *s) except -1 nogil:
        with gil:
            raise NotImplementedError

    @guarded
    def find(self, Py_ssize_t start, Py_ssize_t stop, Py_ssize_t room):
        """Search the rows from `start` to `stop`, and return the row reached and the keys' bytes.

        It ends early once it has looked for Ctrl-C, or has found more than `room` pairs.
        """
        cdef Slice s = Slice(start, stop, empty(), empty(), lone_watch())
        try:
            with nogil:
                while s.row < stop and has_time(&s.watch) and s.pairs.count <= room:
                    self.advance(&s)
            return s.row, contents(&s.pairs, sizeof(int64_t))
        finally:
            release(&s.pairs)
            release(&s.offered)

"""One batch call's arrays, walked a block at a time, like a generalised ufunc's outer loop.

An operand that is already packed doubles is used in place. Any other passes through a buffer of one
block: inputs are converted into it, and outputs copied out of it. So the scratch memory does not
grow with the call, whereas NumPy's own machinery would copy a whole operand to convert its type.
"""

cimport cython
from cpython.buffer cimport PyBuffer_Release
from cpython.bytearray cimport PyByteArray_AS_STRING
from libc.stdint cimport int8_t
from libc.string cimport memcpy, memset

from segfast._calls.batch.block cimport LINE_BYTES, ROWS, STREAMS, STRIP, first_rows, whole_strips
from segfast._calls.batch.prefetch cimport Plan, Range, plan_prefetch, prefetch_for_copy, stream_of
from segfast._calls.batch.tiers cimport answer_block
from segfast._core.interrupts cimport lone_watch
from segfast._core.memory cimport allocate, free
from segfast._exact.columns cimport TRUTH, found_kind
from segfast._exact.kernel cimport SEARCHES
from segfast._input.operands cimport FLOAT, read_rows

from segfast._core.machine import guarded


cdef class Subject:
    """The base class of what a search runs on, such as an index's scene. A job keeps it alive."""


cdef inline void write_rows(
    const Operand *o, bint is_truth, char *target, Py_ssize_t stride, const char *buffer,
    Py_ssize_t n,
) noexcept nogil:
    """Copy n packed rows to an output, whose rows are `stride` bytes apart."""
    cdef Py_ssize_t i, k
    if is_truth and stride == 1:  # apart from the next case, so that it is vectorised
        for i in range(n):
            target[i] = (<const int8_t *>buffer)[i] > 0
    elif o.size == 1:
        for i in range(n):
            target[i * stride] = (<const int8_t *>buffer)[i] > 0 if is_truth else buffer[i]
    else:
        for i in range(n):
            for k in range(o.width):
                memcpy(target + i * stride + k * o.step, buffer + 8 * (i * o.width + k), 8)


cdef inline bint is_packed(const Operand *o, Py_ssize_t stride) noexcept nogil:
    """Whether its numbers are aligned and follow each other with no gaps."""
    return o.aligned and stride == o.size * o.width and (o.width == 1 or o.step == o.size)


cdef inline bint is_dense(const Operand *o, Py_ssize_t stride, int size) noexcept nogil:
    """Whether it is packed native floats of this size."""
    return o.type == FLOAT and o.size == size and not o.swapped and is_packed(o, stride)


cdef inline size_t buffer_bytes(const Operand *o, Py_ssize_t rows) noexcept nogil:
    """Whole cache lines, and one more so that the buffers use different sets of the cache."""
    return 8 * o.width * whole_strips(min(rows, <Py_ssize_t>ROWS)) + LINE_BYTES


@cython.final
@cython.no_gc
cdef class Job:
    """The driver fills in the operands. Any number of threads may then run distinct rows."""

    def __cinit__(self):
        cdef int k
        self.operands = <Operand *>allocate(MAX_COLUMNS * sizeof(Operand))
        for k in range(MAX_COLUMNS):
            memset(&self.operands[k].view, 0, sizeof(Py_buffer))

    def __dealloc__(self):
        cdef int k
        for k in range(self.count if self.operands else 0):
            PyBuffer_Release(&self.operands[k].view)
        free(self.operands)

    cdef void arrange(self) noexcept:
        """Broadcast each operand to the job's axes, and note which can be used in place."""
        cdef int k, axis, own
        cdef Operand *o
        cdef bint is_constant, is_ready, is_search = self.op.tiers == SEARCHES
        if self.axes == 0:
            self.axes, self.lengths[0] = 1, 1
        for k in range(self.count):
            o, is_constant = &self.operands[k], k < self.given
            for axis in reversed(range(self.axes)):
                own = axis - (self.axes - o.axes)
                o.strides[axis] = o.strides[own] if own >= 0 and o.lengths[own] != 1 else 0
                is_constant &= o.strides[axis] == 0
            self.constant |= is_constant << k
        self.merge_axes()
        for k in range(self.count):
            o = &self.operands[k]
            if k < self.given:
                is_ready = is_dense(o, o.strides[self.axes - 1], sizeof(double)) and not is_search
            else:
                is_ready = (is_packed(o, o.strides[self.axes - 1])
                            and found_kind(self.op.columns, k - self.given) != TRUTH)
            self.packed |= is_ready << k
        if self.op.has_sieve and self.dim == 2:
            self.share_stride()

    cdef void share_stride(self) noexcept:
        """If all the inputs are pairs of doubles at one stride, a sieve can use them in place."""
        cdef Py_ssize_t pair = 2 * sizeof(double), stride = self.operands[0].strides[self.axes - 1]
        cdef const Operand *o
        cdef int k
        for k in range(self.given):
            o = &self.operands[k]
            if not (stride and o.strides[self.axes - 1] == stride and is_dense(o, pair, 8)):
                return
        self.gap, self.packed = stride - pair, self.packed | ((1u << self.given) - 1)

    cdef void merge_axes(self) noexcept:
        """Join axes that every operand steps through evenly, to make the last one long."""
        cdef int kept = 0, axis, k
        cdef bint even
        for axis in range(1, self.axes):
            if self.lengths[axis] == 1:
                continue
            even = True
            for k in range(self.count):
                even &= (self.operands[k].strides[kept]
                         == self.operands[k].strides[axis] * self.lengths[axis])
            if even or self.lengths[kept] == 1:
                self.lengths[kept] *= self.lengths[axis]
            else:
                kept += 1
                self.lengths[kept] = self.lengths[axis]
            for k in range(self.count):
                self.operands[k].strides[kept] = self.operands[k].strides[axis]
        self.axes = kept + 1

    cdef char *address(self, int k, Py_ssize_t row) noexcept nogil:
        cdef const Operand *o = &self.operands[k]
        cdef char *data = o.data
        cdef int axis
        for axis in range(self.axes - 1, 0, -1):
            data += row % self.lengths[axis] * o.strides[axis]
            row //= self.lengths[axis]
        return data + row * o.strides[0]

    cdef Py_ssize_t run_from(self, Py_ssize_t row) noexcept nogil:
        """How many rows are left on the last axis from this one on. They are evenly spaced."""
        cdef Py_ssize_t length = self.lengths[self.axes - 1]
        return length - (row % length if self.axes > 1 else row)

    cdef void read(
        self, int k, double *buffer, Py_ssize_t row, Py_ssize_t n, Prefetch ahead
    ) noexcept nogil:
        """Convert n rows of an input into a buffer of doubles.

        The rest of the last strip is zeroed, since stale bits may be subnormals, which are slow.
        """
        cdef const Operand *o = &self.operands[k]
        cdef Py_ssize_t run, stride = o.strides[self.axes - 1]
        if n % STRIP:
            memset(buffer + n * o.width, 0, (whole_strips(n) - n) * o.width * sizeof(double))
        while n:
            run = min(n, self.run_from(row))
            if is_dense(o, stride, sizeof(float)):
                self.op.widen(<const float *>self.address(k, row), buffer, run * o.width)
            else:
                read_rows(o, self.address(k, row), stride, buffer, run, ahead)
            buffer, row, n = buffer + run * o.width, row + run, n - run

    cdef void write(self, int k, const char *buffer, Py_ssize_t row, Py_ssize_t n) noexcept nogil:
        cdef const Operand *o = &self.operands[k]
        cdef Py_ssize_t run
        while n:
            run = min(n, self.run_from(row))
            write_rows(o, found_kind(self.op.columns, k - self.given) == TRUTH,
                       self.address(k, row), o.strides[self.axes - 1], buffer, run)
            buffer, row, n = buffer + run * o.width * o.size, row + run, n - run

    cdef Py_ssize_t run_blocks(
        self, Runner *runner, char *buffers, Py_ssize_t start, Py_ssize_t stop
    ) except -1 nogil:
        cdef Plan plan = plan_prefetch(self.op.columns, self.dim, self.operands, self.axes - 1)
        cdef Py_ssize_t row = start, invalid = stop, stride
        cdef char *buffer[MAX_COLUMNS]
        cdef char *column
        cdef unsigned in_place
        cdef int k, n, first_invalid
        cdef Block b
        b.dim, b.constant, b.runner = self.dim, self.constant, runner
        for k in range(self.count):
            buffer[k], buffers = buffers, buffers + buffer_bytes(&self.operands[k], stop - start)
        for k in range(STREAMS):
            b.inputs[k] = b.output = Stream(buffers, 0, 0)

        while row < stop:
            n = <int>min(stop - row, <Py_ssize_t>ROWS)
            if stop - row > ROWS:  # there is a next block to prefetch
                for k in range(plan.count):
                    stride = self.operands[plan.ranges[k].operand].strides[self.axes - 1]
                    b.inputs[k] = stream_of(plan.ranges[k], self.dim,
                                            self.address(plan.ranges[k].operand, row), stride)
                stride = self.operands[self.given].strides[self.axes - 1]
                b.output = stream_of(Range(self.given, 0, ROWS * stride), self.dim,
                                     self.address(self.given, row), stride)
            # The loops read and write whole strips, so a ragged block goes through the buffers.
            in_place = self.packed if n % STRIP == 0 and self.run_from(row) >= n else 0
            b.gap, b.is_copy = self.gap if in_place else 0, False
            for k in range(self.count):
                column = self.address(k, row) if in_place >> k & 1 else buffer[k]
                if k >= self.given:
                    b.found[k - self.given] = column
                    continue
                b.given[k] = <const double *>column
                if column == buffer[k] and (row == start or not self.constant >> k & 1):
                    self.read(k, <double *>column, row, n, prefetch_for_copy(b.inputs[k], b.dim))
                    b.is_copy = True

            b.marks = first_rows(n)
            first_invalid = answer_block(&self.op, &b, n)
            if first_invalid < n:
                invalid = min(invalid, row + first_invalid)
            for k in range(self.given, self.count):
                if not in_place >> k & 1:
                    self.write(k, buffer[k], row, n)
            row += n
        return invalid

    cdef Py_ssize_t run(self, Py_ssize_t start, Py_ssize_t stop, const char *halted) except -1:
        """Do the rows from `start` to `stop`. Returns the first invalid one, or `stop`."""
        cdef size_t size = LINE_BYTES + self.op.scratch, buffers = 0
        cdef Runner runner
        cdef int k
        for k in range(self.count):
            buffers += buffer_bytes(&self.operands[k], stop - start)
        cdef char *memory = <char *>allocate(size + buffers)
        cdef char *aligned = memory + -<size_t>memory % LINE_BYTES
        memset(&runner, 0, sizeof(Runner))
        runner.watch = lone_watch()
        runner.watch.halted, runner.scratch = halted, aligned + buffers
        runner.columns = self.op.columns
        if self.subject is not None:
            runner.subject = self.subject.data
        try:
            with nogil:
                start = self.run_blocks(&runner, aligned, start, stop)
            if halted == NULL:
                self.tally = runner.tally
            return start
        finally:
            free(runner.packing)
            free(memory)

    @guarded
    def run_share(self, Py_ssize_t start, Py_ssize_t stop, bytearray halted not None):
        """`run` for one of several threads, with None for no invalid row."""
        cdef Py_ssize_t invalid = self.run(start, stop, PyByteArray_AS_STRING(halted))
        return invalid if invalid < stop else None

"""From any operation's arguments to its arrays: reading, broadcasting, `out=` and invalid rows.

The driver knows no geometry, only the kinds of an operation's columns. It sets up a Job (job.pyx),
which walks the rows in blocks and takes each block through the tiers (tiers.pyx).
"""

cimport cython
from cpython.buffer cimport PyBuffer_Release
from libc.stdint cimport uintptr_t
from libc.string cimport memset

from segfast._exact.columns cimport (
    CODE, HIGH_CORNER, INDEX, LIMIT, MAX_GIVEN, POINT, SHAPE, TARGET, TRUTH, Columns, Found, Given,
    Kinds, count_of, found_kind, found_width, given_kind, given_width, is_point,
)
from segfast._input.operands cimport Operand, Prefetch, read_operand, read_rows, read_target
from segfast._input.points cimport check, refuse

from segfast._calls.batch.report import report
from segfast._calls.batch.threads import spread
from segfast._core.machine import guarded
from segfast._input.arrays import np

OPERATIONS = {}  # those of segfast.batch, which importing loops.pyx fills in

cdef object empty = np.empty
cdef object INT8 = np.dtype("int8"), BOOL = np.dtype("bool")
cdef object INT64 = np.dtype("int64"), FLOAT64 = np.dtype("float64")


cdef inline dtype_of(Found kind):
    return INT8 if kind == CODE else BOOL if kind == TRUTH else INT64 if kind == INDEX else FLOAT64


cdef Operation operation(str name, Description op):
    cdef Operation made = Operation.__new__(Operation)
    made.op, made.name, made.names = op, name, tuple(op.columns.names.decode().split())
    return made


cdef int add_operation(const char *key, Description op) except -1:
    OPERATIONS[key.decode()] = operation(key.decode().split()[0], op)
    return 0


@cython.final
cdef class Operation:
    """A kernel or a search, ready to be run over arrays from Python."""

    @guarded
    def run(self, tuple arguments, workers, out=None, Subject subject=None):
        """A list with an array for each found column. `out`, if given, receives the first."""
        cdef Job job = self.prepare(arguments, subject)
        cdef tuple shape = shape_of(job.lengths, job.axes)
        cdef list results = add_results(job, shape, out)
        if type(workers) is int and workers == 1:
            invalid = job.run(0, job.rows, NULL)
        else:
            invalid = spread(job.run_share, job.rows, workers)
        cause = self.explain(job, shape, invalid) if invalid < job.rows else None
        if out is not None and results[0] is not out:
            out[...], results[0] = results[0], out
        if cause is not None:
            report(f"invalid value encountered in {self.name}: {cause}")
        return results

    def tally(self, tuple arguments, Subject subject=None):
        """For tests and tuning: run it, and say how many rows reached each tier."""
        cdef Job job = self.prepare(arguments, subject)
        add_results(job, shape_of(job.lengths, job.axes), None)
        job.run(0, job.rows, NULL)
        return job.tally

    cdef Job prepare(self, tuple arguments, Subject subject):
        """A job with its inputs read, broadcast and checked, and no outputs yet."""
        cdef Job job = Job.__new__(Job)
        cdef Operand *o
        cdef int k
        if len(arguments) != len(self.names):
            raise TypeError(f"{self.name} takes {', '.join(self.names)}")
        job.op, job.subject, job.dim = self.op, subject, self.op.columns.dim
        job.given = <int>len(arguments)
        job.count = job.given + count_of(self.op.columns.found)
        for k in range(job.given):
            o = &job.operands[k]
            job.dim = read_operand(arguments[k], self.names[k], given_kind(self.op.columns, k),
                                   job.dim, o)
            job.axes = max(job.axes, o.axes)
        if not broadcast(job):
            shapes = [f"{self.names[k]} {given_shape(job, k)}" for k in range(job.given)
                      if job.operands[k].axes]
            raise ValueError(f"the shapes do not broadcast together: {', '.join(shapes)}")
        check_shared(job)
        return job

    cdef str explain(self, Job job, tuple shape, Py_ssize_t row):
        """Where an invalid row is, and what a single call would say of it."""
        cdef double[3 * MAX_GIVEN] question
        cdef double *field = question
        cdef int k
        for k in range(job.given):
            read_rows(&job.operands[k], job.address(k, row), 0, field, 1, Prefetch(NULL, 0))
            field += given_width(given_kind(self.op.columns, k), 3)
        place = tuple([int(i) for i in np.unravel_index(row, shape)]) if len(shape) > 1 else row
        try:
            refuse(self.op.columns, job.dim, question)
        except ValueError as error:
            also = " (NaN also stands for a masked or inexact number)"
            return f"row {place}: {error}{also if 'NaN or' in str(error) else ''}"
        return f"row {place}"  # another thread has changed it since


cdef int check_shared(Job job) except -1:
    """Raise for a bad argument that all the rows share, since then no row could be good.

    It checks one question made of the shared arguments. Each other column is left zero, and given a
    kind that allows zero. So is a column whose rule compares it with one that is not shared. In a
    call with no axes at all, the points count as its one row rather than as shared.
    """
    cdef Columns shared = job.op.columns
    cdef double[3 * MAX_GIVEN] question
    cdef double *field = question
    cdef int k, run = 0  # how many columns in a row are shared, ending with this one
    cdef Given kind
    memset(question, 0, sizeof(question))
    shared.given = 0
    for k in range(job.given):
        kind = given_kind(job.op.columns, k)
        run = run + 1 if job.operands[k].axes == 0 and (job.axes or not is_point(kind)) else 0
        if run:
            read_rows(&job.operands[k], job.operands[k].data, 0, field, 1, Prefetch(NULL, 0))
        if run <= columns_compared(kind):
            kind = POINT if is_point(kind) else LIMIT
        shared.given |= <Kinds>kind << (8 * k)
        field += given_width(kind, 3)
    return check(shared, job.dim, question)


cdef inline int columns_compared(Given kind) noexcept:
    """How many of the columns before it the rule of a kind reads."""
    return 2 if kind == SHAPE else kind in (TARGET, HIGH_CORNER)


cdef tuple shape_of(const Py_ssize_t *lengths, int axes):
    cdef int axis
    return (lengths[0],) if axes == 1 else tuple([lengths[axis] for axis in range(axes)])


cdef tuple given_shape(Job job, int k):
    """The shape of an argument as it was given, with a point's last axis."""
    cdef bint has_width = is_point(given_kind(job.op.columns, k))
    return shape_of(job.operands[k].lengths, job.operands[k].axes + has_width)


cdef bint broadcast(Job job) noexcept:
    """Find the job's lengths by NumPy's rules, or return False."""
    cdef const Operand *o
    cdef Py_ssize_t *length
    cdef int k, axis
    for axis in range(job.axes):
        job.lengths[axis] = 1
    for k in range(job.given):
        o = &job.operands[k]
        for axis in range(o.axes):
            length = &job.lengths[job.axes - o.axes + axis]
            if length[0] == 1:
                length[0] = o.lengths[axis]
            elif o.lengths[axis] != 1 and o.lengths[axis] != length[0]:
                return False
    return True


cdef list add_results(Job job, tuple shape, out):
    """Give the job its outputs. The first is `out` itself if the loops can safely write there."""
    cdef list results = []
    cdef Found kind
    cdef int k, width
    for k in range(job.given, job.count):
        kind = found_kind(job.op.columns, k - job.given)
        width = found_width(kind, job.dim)
        whole, dtype = shape + (width,) if width > 1 else shape, dtype_of(kind)
        if out is not None and k == job.given and is_usable(job, out, whole, dtype, width > 1):
            results.append(out)
            continue
        array = empty(whole, dtype)
        read_target(array, width > 1, &job.operands[k])
        results.append(array)
    job.rows = 1
    for k in range(job.axes):
        job.rows *= job.lengths[k]  # NumPy has just made an array of as many
    job.arrange()
    return results


cdef bint is_usable(Job job, out, tuple shape, dtype, bint has_width) except -1:
    """Check `out`, and make it the first output unless it shares memory with an input."""
    if not isinstance(out, np.ndarray) or out.dtype != dtype:
        found = getattr(out, "dtype", type(out).__name__)
        raise TypeError(f"out must be an array of {dtype}, not {found}")
    if out.shape != shape:
        raise ValueError(f"out must have shape {shape}, not {out.shape}")
    if not out.flags.writeable:
        raise ValueError("out is read-only")
    cdef Operand *target = &job.operands[job.given]
    cdef Extent mine, other
    cdef int k
    read_target(out, has_width, target)
    mine = extent_of(target)
    for k in range(job.given):
        other = extent_of(&job.operands[k])
        if mine.start < other.stop and other.start < mine.stop:
            PyBuffer_Release(&target.view)
            return False
    return True


cdef struct Extent:
    uintptr_t start
    uintptr_t stop


cdef Extent extent_of(const Operand *o) noexcept:
    """The addresses between which all of an operand's bytes lie."""
    cdef Extent extent = Extent(<uintptr_t>o.data, <uintptr_t>o.data + o.size)
    cdef Py_ssize_t span
    cdef int axis
    for axis in range(o.axes + (o.width > 1)):
        span = (o.lengths[axis] - 1) * o.strides[axis]
        extent.start += min(span, 0)
        extent.stop += max(span, 0)
    return extent

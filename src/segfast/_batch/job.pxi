# A generalised ufunc's outer loop: broadcast the operands, and take them through the tiers a
# block at a time. NumPy's own gufunc machinery would copy a whole operand to convert its type.

cimport cython
from cpython.buffer cimport PyBUF_STRIDES, PyBUF_WRITABLE, PyBuffer_Release, PyObject_GetBuffer
from cpython.pycapsule cimport PyCapsule_GetPointer
from libc.stdlib cimport calloc, free
from libc.string cimport memset

from segfast._batch.block cimport *
from segfast._kernels.exact cimport settle
from segfast._kernels.machine cimport (
    INFINITY, LANES, NAN, Flag, Unshared, double_of, in_default_mode, least, list_marked, most,
    odd_mode, prefetch, select,
)
from segfast._kernels.query cimport *
from segfast._kernels.screens cimport has_screen, screen
from segfast._kernels.tiers cimport FILTER, FINE, GRID, PROVEN, attempt, only_decides, tries

include "../_kernels/probe.pxi"
include "operand.pxi"
include "sweep.pxi"
include "binning.pxi"

cdef enum:
    MAX_OPERANDS = 12
    INVALID = -128
    # `run` returns after this much work, usually some milliseconds, so that Ctrl-C is heard.
    # A row counts 1 in a vector loop, and in exact arithmetic by the words that it took.
    WORK_LIMIT = 1 << 22
    WORD_WORK = 32

OPERATIONS = {
    "orient": ORIENT, "classify": CLASSIFY, "classify_near": CLASSIFY_NEAR, "factors": FACTORS,
    "intersects": INTERSECTS, "intersection_point": INTERSECTION_POINT,
    "intersection": INTERSECTION, "closest_point": CLOSEST_POINT,
    "closest_approach": CLOSEST_APPROACH, "raycast_box": RAYCAST_BOX,
    "raycast_sphere": RAYCAST_SPHERE, "raycast_plane": RAYCAST_PLANE, "ray_hit": INTERSECTION,
}
NAMED_PLACES = {
    "a": A, "b": B, "c": C, "d": D, "radius": RADIUS, "limit": LIMIT,
    "code": CODE, "t": T, "u": TU, "distance": DISTANCE, "p": P, "q": Q,
    "mask": MASK, "index": INDEX, "normal": NORMAL,
}

cdef struct Tally:  # for tests and tuning
    Py_ssize_t[4] swept  # the rows that reached each tier
    Py_ssize_t exact     # and exact arithmetic
    int words            # the most stack that one of those took

cdef struct Scratch:
    Block[4] blocks     # the caller's rows, then those that each tier left, packed side by side
    Py_ssize_t row      # the first row of blocks[0]
    int[4] rests        # for each tier, the blocks that it sits out, having settled next to nothing
    Py_ssize_t work
    Py_ssize_t invalid  # the first invalid row, or -1
    Tally tally


cdef inline void move_rows(
    const double *source, Unshared target, const int *origins, int width, bint pack, int n
) noexcept nogil:
    cdef Py_ssize_t i, origin
    for i in range(n):
        origin = origins[i]
        memcpy(target + width * (i if pack else origin), source + width * (origin if pack else i),
               width * sizeof(double))


cdef inline void move_place(
    int place, int width, const Block *source, Block *target, const int *origins, bint pack, int n
) noexcept nogil:
    if width == 1:
        move_rows(source.at[place], target.at[place], origins, 1, pack, n)
    elif width == 2:
        move_rows(source.at[place], target.at[place], origins, 2, pack, n)
    else:
        move_rows(source.at[place], target.at[place], origins, 3, pack, n)


@cython.final
cdef class Job:
    """One batch call. `inputs` and `outputs` are lists of (place, array, is it a row of numbers).

    The arrays must already fit `shape`. Any number of threads may run distinct ranges of rows.
    """

    cdef readonly Tally tally  # of the last `run`
    cdef Task task
    cdef const Search *search
    cdef Operand[MAX_OPERANDS] operands  # the inputs, then the outputs
    cdef Py_buffer[MAX_OPERANDS] views
    cdef int first, second, inputs, count, axes
    cdef Py_ssize_t[MAX_AXES] shape
    cdef int *order  # after `bin`, the row at each position, counted from `base`
    cdef Py_ssize_t base

    def __cinit__(
        self, str op, int dim, int first, int second, tuple shape, inputs, outputs, search
    ):
        if search is not None:
            self.search = <Search *>PyCapsule_GetPointer(search, "segfast.search")
        if op == "ray_hit":
            first = AIMED
        self.first, self.second = first, second
        self.axes = max(len(shape), 1)
        for axis, length in enumerate(shape or (1,)):
            self.shape[axis] = length
        self.inputs = len(inputs)
        for place, array, has_width in inputs + outputs:
            self.attach(NAMED_PLACES[place], array, has_width)
        self.merge_axes()
        self.task = Task(OPERATIONS[op], dim, first == SEGMENT and second == SEGMENT,
                         op == "raycast_box" and self.operands[A].constant
                         and self.operands[B].constant)

    def __dealloc__(self):
        cdef int k
        for k in range(self.count):
            PyBuffer_Release(&self.views[k])
        free(self.order)

    cdef attach(self, int place, array, bint has_width):
        cdef Py_buffer *view = &self.views[self.count]
        cdef Operand *o = &self.operands[self.count]
        cdef int axis, axes
        PyObject_GetBuffer(array, view,
                           PyBUF_STRIDES | (PyBUF_WRITABLE if self.count >= self.inputs else 0))
        self.count += 1
        axes = view.ndim - has_width
        o.data, o.place, o.size = <char *>view.buf, place, <int>view.itemsize
        o.width = <int>view.shape[axes] if has_width else 1
        o.step = view.strides[axes] if has_width else 0
        dtype = array.dtype
        o.kind, o.swapped, o.aligned = ord(dtype.kind), not dtype.isnative, array.flags.aligned
        o.constant = True
        for axis in range(axes):
            if view.shape[axis] != 1 and view.strides[axis]:
                o.strides[self.axes - axes + axis] = view.strides[axis]
                o.constant = False

    cdef void merge_axes(self) noexcept:
        """Join axes that every operand steps through evenly, to make the last one long."""
        cdef int kept = 0, axis, k
        cdef bint even
        cdef Operand *o
        for axis in range(1, self.axes):
            if self.shape[axis] == 1:
                continue
            even = True
            for k in range(self.count):
                even &= (self.operands[k].strides[kept]
                         == self.operands[k].strides[axis] * self.shape[axis])
            if even or self.shape[kept] == 1:
                self.shape[kept] *= self.shape[axis]
            else:
                kept += 1
                self.shape[kept] = self.shape[axis]
            for k in range(self.count):
                self.operands[k].strides[kept] = self.operands[k].strides[axis]
        self.axes = kept + 1
        for k in range(self.count):
            o = &self.operands[k]
            o.packed = (o.kind == b"f" and o.size == 8 and o.aligned and not o.swapped
                        and o.strides[kept] == 8 * o.width and (o.width == 1 or o.step == 8))

    cdef char *address(self, const Operand *o, Py_ssize_t row) noexcept nogil:
        cdef char *data = o.data
        cdef int axis
        for axis in range(self.axes - 1, 0, -1):
            data += row % self.shape[axis] * o.strides[axis]
            row //= self.shape[axis]
        return data + row * o.strides[0]

    cdef Py_ssize_t run_from(self, Py_ssize_t row) noexcept nogil:
        """How many rows follow each other evenly, along the last axis."""
        cdef Py_ssize_t length = self.shape[self.axes - 1]
        return length - (row % length if self.axes > 1 else row)

    cdef void transfer(self, int k, double *store, Py_ssize_t row, Py_ssize_t n) noexcept nogil:
        """Read n rows of an input into a store, or write n rows of an output from one."""
        cdef const Operand *o = &self.operands[k]
        cdef Py_ssize_t run
        if self.order:
            transfer_listed(o, k < self.inputs, store, self.base, self.order + row, <int>n)
            return
        while n:
            run = min(n, self.run_from(row))
            if k < self.inputs:
                read_rows(o, self.address(o, row), o.strides[self.axes - 1], store, run)
            else:
                write_rows(o, self.address(o, row), o.strides[self.axes - 1], store, run)
            store, row, n = store + run * o.width, row + run, n - run

    cdef void solve(self, Scratch *s, int depth, int tier, int n) noexcept nogil:
        """Run the next tier over a block. Pack the rows it leaves, solve those, and unpack."""
        cdef Block *b = &s.blocks[depth]
        cdef Block *packed = b + 1
        cdef const Operand *o
        cdef Progress progress
        cdef int k, left
        if self.search and depth == 0:
            progress = self.search.run(self.search.scene, b, n)
            s.work += progress.work
            if s.invalid < 0 <= progress.invalid:
                s.invalid = s.row + progress.invalid
        else:
            while tier <= PROVEN and (not tries(tier, self.task.op) or s.rests[tier]):
                s.rests[tier] = max(s.rests[tier] - 1, 0)
                tier += 1
            if tier > PROVEN:
                self.settle_rows(s, depth, n)
                return
            sweep(tier, self.task, b, n)
            s.work += n
            s.tally.swept[tier] += n
        left = list_marked(b.at[UNSURE], n, packed.origins)
        if left == 0:
            return
        if left > max(n - n // 8, 64) and tier < (FINE if only_decides(self.task.op) else PROVEN):
            s.rests[tier] = 15
        for k in range(point_count(self.task.op)):
            move_place(k, self.task.dim, b, packed, packed.origins, True, left)
        for k in range(self.inputs):
            if self.operands[k].place in (RADIUS, LIMIT):
                move_place(self.operands[k].place, 1, b, packed, packed.origins, True, left)
        self.solve(s, depth + 1, tier + 1, left)
        for k in range(self.inputs, self.count):
            o = &self.operands[k]
            if o.place <= Q:
                move_place(o.place, o.width, packed, b, packed.origins, False, left)

    cdef void settle_rows(self, Scratch *s, int depth, int n) noexcept nogil:
        cdef int i, origin, level, words
        cdef Query q
        cdef Answer out
        for i in range(n):
            q = query_in(s.blocks[depth].at, self.task, i)
            words = settle(self.task.op, self.task.dim, &q, &out)
            s.work += WORD_WORK * (2 + words)
            s.tally.exact += words > 0
            s.tally.words = max(s.tally.words, words)
            if words < 0:
                out = Answer(INVALID, NAN, NAN, NAN, Point(NAN, NAN, NAN), Point(NAN, NAN, NAN))
                origin = i
                for level in range(depth, 0, -1):
                    origin = s.blocks[level].origins[origin]
                if s.invalid < 0:
                    s.invalid = s.row + origin
            put_answer(s.blocks[depth].at, self.task, i, &out)

    cdef void look_ahead(self, Scratch *s, int k, char *data) noexcept nogil:
        """Point the first tier at an operand's next block, and the second at the one after."""
        cdef const Operand *o = &self.operands[k]
        cdef Py_ssize_t stride = o.strides[self.axes - 1]
        cdef Py_ssize_t step = stride * 4 if o.width == 2 else stride * 8 // 3  # 64 when packed
        cdef int slot = 4 if o.place == P else o.place
        # The two ends of an array of segments take alternate lines. A third point has no partner,
        # so it takes the fourth stream as well.
        cdef int unpaired = C if self.task.op == ORIENT else A
        if step > 64 and point_count(self.task.op) == 3 and k == unpaired:
            s.blocks[0].ahead[D] = Stream(data + 64 + ROWS * stride, step)
        if step > 64 and k % 2:
            data += 64
        s.blocks[0].ahead[slot] = Stream(data + ROWS * stride, step)
        s.blocks[1].ahead[slot] = Stream(data + 2 * ROWS * stride, step)

    cdef void run_blocks(self, Scratch *s, Py_ssize_t stop) noexcept nogil:
        cdef Block *b = &s.blocks[0]
        cdef const Operand *o
        # One row of a search can cost as much as the scene, so its blocks start small.
        cdef Py_ssize_t n, before, filled = 0, size = 2 if self.search else ROWS
        cdef char *data
        cdef bint even
        cdef int k
        while s.row < stop and s.work < WORK_LIMIT:
            n, before = min(stop - s.row, size), s.work
            even = n == ROWS and self.run_from(s.row) >= n and not self.order
            for k in range(self.count):
                o = &self.operands[k]
                b.at[o.place] = b.store[o.place]
                data = self.address(o, s.row)
                if o.place <= D or o.place == P:
                    self.look_ahead(s, k, data)
                if even and o.packed:
                    b.at[o.place] = <double *>data
                elif k < self.inputs and (n > filled or not o.constant):
                    self.transfer(k, b.store[o.place], s.row, n)
            self.solve(s, 0, FILTER, <int>n)
            for k in range(self.inputs, self.count):
                o = &self.operands[k]
                if not (even and o.packed):
                    self.transfer(k, b.store[o.place], s.row, n)
            s.row, filled = s.row + n, max(filled, n)
            if 8 * (s.work - before) < WORK_LIMIT:
                size = min(8 * size, <Py_ssize_t>ROWS)

    cdef void prepare(self, Block *b) noexcept nogil:
        cdef int k
        for k in range(PLACES):
            b.at[k] = b.store[k]
        for k in range(ROWS):
            b.store[FIRST][k], b.store[SECOND][k] = self.first, self.second
        for k in range(5):
            b.ahead[k] = Stream(<char *>b, 0)

    def can_bin(self):
        """Whether this is a search that gains from `bin`, in a layout that allows it."""
        cdef int k
        for k in range(self.count):
            if self.operands[k].width > 1 and self.operands[k].step != self.operands[k].size:
                return False
        return (self.search != NULL and self.search.is_large and self.axes == 1
                and not self.operands[A].constant)

    def bin(self, Py_ssize_t start, int n):
        """Have `run` count positions among n rows from `start`, sorted by place. 0 undoes it."""
        if odd_mode():
            return in_default_mode(self.bin, (start, n), {})
        free(self.order)
        self.order, self.base = <int *>calloc(n, sizeof(int)) if n else NULL, start
        if n and self.order == NULL:
            raise MemoryError
        with nogil:
            sort_by_bin(self.search, &self.operands[A], start, n, self.order)

    def run(self, Py_ssize_t start, Py_ssize_t stop):
        """Do rows from `start`. Returns the first row not done, and the first invalid one or -1."""
        if odd_mode():
            return in_default_mode(self.run, (start, stop), {})
        cdef char *memory = <char *>calloc(sizeof(Scratch) + 64, 1)
        if memory == NULL:
            raise MemoryError
        cdef Scratch *s = <Scratch *>(memory + 64 - <size_t>memory % 64)  # on a cache line
        cdef int depth
        s.row, s.invalid = start, -1
        with nogil:
            for depth in range(4):
                self.prepare(&s.blocks[depth])
            self.run_blocks(s, stop)
        self.tally = s.tally
        try:
            return s.row, s.invalid
        finally:
            free(memory)

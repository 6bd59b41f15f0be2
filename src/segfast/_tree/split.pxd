# Splitting a range of items in two by the binned surface area heuristic, or SAH (Wald, "On fast
# construction of SAH-based bounding volume hierarchies", 2007).
#
# A random ray meets a box with a chance in proportion to its area. So a part costs its box's area
# times the leaves that it needs. The items' centres are put in bins along each axis, and the
# cheapest cut between two bins wins. This affects only speed: any split gives a correct BVH.

from segfast._core.lanes cimport Floats, least8, load, minus, plus, splat, store, swap_halves
from segfast._core.machine cimport INFINITY
from segfast._tree.nodes cimport MOST_SPLITS

cdef enum:
    BINS = 16

# A box as one vector of 32 bytes. The high corner is negated, so that the union of two boxes is the
# minimum of their vectors.
cdef struct Bounds:
    float[3] low
    float index      # in an item's own bounds, its index as build.pyx packs it; otherwise unused
    float[3] minus_high
    float unused

cdef struct Range:   # of the items' bounds, which are reordered as they are split
    int start
    int stop
    int splits       # the number of nested splits that led to it
    int shift        # a leaf holds 2**shift items
    bint hasty       # cut at the middle of the centres' longest axis, and weigh nothing
    Bounds bounds    # round all its items
    Bounds centres   # round their centres, each doubled to save a division

cdef struct Cut:
    double cost
    int axis
    int bin          # the first bin of the second part


cdef inline Floats vector_of(const Bounds *b) noexcept nogil:
    return load(<const float *>b)


cdef inline Floats empty_bounds() noexcept nogil:
    return splat(<float>INFINITY)


cdef inline Floats centre_of(const Bounds *b) noexcept nogil:
    """The bounds of the single point low + high."""
    return minus(vector_of(b), swap_halves(vector_of(b)))


cdef inline double half_area(Floats bounds) noexcept nogil:
    cdef float[8] size
    store(size, plus(bounds, swap_halves(bounds)))
    return <double>size[0] * size[1] + <double>size[2] * (size[0] + size[1])


cdef inline void measure(const Bounds *items, Range *r) noexcept nogil:
    """Set a range's bounds and centres."""
    cdef Floats bounds = empty_bounds(), centres = empty_bounds()
    cdef int i
    for i in range(r.start, r.stop):
        bounds = least8(bounds, vector_of(items + i))
        centres = least8(centres, centre_of(items + i))
    r.bounds, r.centres = (<Bounds *>&bounds)[0], (<Bounds *>&centres)[0]


cdef inline int bin_of(const Bounds *item, int axis, float low, float scale) noexcept nogil:
    return <int>((item.low[axis] - item.minus_high[axis] - low) * scale)


cdef inline int leaves_for(const Range *r, int count) noexcept nogil:
    return ((count - 1) >> r.shift) + 1


cdef inline double weight(const Range *r, int count) noexcept nogil:
    """The leaves that a part needs. Few are filled in the end, so its items count as much again."""
    return leaves_for(r, count) + <double>count / (1 << r.shift)


cdef inline void try_axis(
    const Range *r, const Bounds *bins, const int *counts, int used, int axis, Cut *best
) noexcept nogil:
    """Improve `best` by the cuts between one axis's bins, of which the first `used` are filled."""
    cdef double[BINS] far_cost  # of the part from each bin on
    cdef Floats side = empty_bounds()
    cdef int k, count = 0
    cdef double cost
    for k in range(used - 1, 0, -1):
        side, count = least8(side, vector_of(bins + k)), count + counts[k]
        far_cost[k] = half_area(side) * weight(r, count)
    side, count = empty_bounds(), 0
    for k in range(1, used):
        side, count = least8(side, vector_of(bins + k - 1)), count + counts[k - 1]
        cost = half_area(side) * weight(r, count) + far_cost[k]
        if cost < best.cost and 0 < count < r.stop - r.start:
            best[0] = Cut(cost, axis, k)


cdef inline Cut cheapest_cut(
    const Bounds *items, const Range *r, int used, const float *scale
) noexcept nogil:
    cdef Bounds[3][BINS] bins
    cdef int[3][BINS] counts
    cdef Cut best = Cut(INFINITY, -1, 0)
    cdef int axis, i, k
    for axis in range(3):
        for k in range(used):
            store(<float *>&bins[axis][k], empty_bounds())
            counts[axis][k] = 0
    for i in range(r.start, r.stop):
        for axis in range(3):
            k = bin_of(items + i, axis, r.centres.low[axis], scale[axis])
            store(<float *>&bins[axis][k], least8(vector_of(&bins[axis][k]), vector_of(items + i)))
            counts[axis][k] += 1
    for axis in range(3):
        try_axis(r, bins[axis], counts[axis], used, axis, &best)
    return best


cdef inline int partition(Bounds *items, const Range *r) noexcept nogil:
    """Reorder a range about its cut, and return where its second part starts."""
    cdef int total = r.stop - r.start, used = min(<int>BINS, 4 + total // 2), axis, i, middle
    cdef float[3] scale
    cdef float size, longest = 2e-30
    cdef Cut best = Cut(INFINITY, -1, used // 2)
    cdef Bounds item
    for axis in range(3):
        # A little under the number of bins, so that no rounding takes a centre past the last.
        size = -r.centres.minus_high[axis] - r.centres.low[axis]
        scale[axis] = <float>(used * 0.9999 / size) if size > 1e-30 else 0
        if size > longest:
            longest, best.axis = size, axis
    if not r.hasty:
        best = cheapest_cut(items, r, used, scale)
    if best.axis < 0 or r.splits >= MOST_SPLITS:  # as when all the centres coincide: halve it
        return r.start + (leaves_for(r, total) // 2 << r.shift or total // 2)

    middle, axis = r.start, best.axis
    for i in range(r.start, r.stop):  # always swapping is quicker than an unpredictable branch
        item = items[i]
        items[i] = items[middle]
        items[middle] = item
        middle += bin_of(&item, axis, r.centres.low[axis], scale[axis]) < best.bin
    return middle


cdef inline void split(Bounds *items, Range *first, Range *second) noexcept nogil:
    """Split the range in `first`, leaving its two parts in `first` and `second`."""
    second.start, second.stop = partition(items, first), first.stop
    first.stop, first.splits = second.start, first.splits + 1
    second.splits, second.shift, second.hasty = first.splits, first.shift, first.hasty
    measure(items, first)
    measure(items, second)

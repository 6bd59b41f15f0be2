# Splitting a range of items in two, by the surface area heuristic on bins (Wald, 2007).

cdef enum:
    BINS = 16

cdef struct Bounds:  # the high corner is negated, so that one minimum joins two of these
    float[3] low
    float index      # in an item's bounds, INDEX_BITS plus its index; otherwise meaningless
    float[3] minus_high
    float unused

cdef struct Range:   # of the items' bounds, which are reordered as they are split
    int start
    int stop
    int splits       # that led to it
    Bounds bounds
    Bounds centres   # of the items' boxes, doubled

cdef struct Cut:
    double cost
    int axis
    int bin          # the first on the far side


cdef inline Floats eight(const Bounds *b) noexcept nogil:
    return load(b.low)


cdef inline Floats nothing() noexcept nogil:
    return splat(<float>INFINITY)


cdef inline Floats centre_of(const Bounds *b) noexcept nogil:
    """The doubled centre, as bounds."""
    return minus(eight(b), swap_halves(eight(b)))


cdef inline double half_area(Floats bounds) noexcept nogil:
    cdef float[8] size
    store(size, plus(bounds, swap_halves(bounds)))
    return <double>size[0] * size[1] + <double>size[2] * (size[0] + size[1])


cdef void measure(const Bounds *items, Range *r) noexcept nogil:
    cdef Floats bounds = nothing(), centres = nothing()
    cdef int i
    for i in range(r.start, r.stop):
        bounds, centres = least8(bounds, eight(items + i)), least8(centres, centre_of(items + i))
    store(r.bounds.low, bounds)
    store(r.centres.low, centres)


cdef inline int bin_of(const Bounds *item, int axis, float low, float scale) noexcept nogil:
    return <int>((item.low[axis] - item.minus_high[axis] - low) * scale)


cdef inline int leaves_for(int count) noexcept nogil:
    return (count + LEAF - 1) // LEAF


cdef inline void try_axis(
    const Bounds *bins, const int *counts, int used, int total, int axis, Cut *best
) noexcept nogil:
    cdef double[BINS] far_cost
    cdef Floats side = nothing()
    cdef int k, count = 0
    cdef double cost
    for k in range(used - 1, 0, -1):
        side, count = least8(side, eight(bins + k)), count + counts[k]
        far_cost[k] = half_area(side) * leaves_for(count)
    side, count = nothing(), 0
    for k in range(1, used):
        side, count = least8(side, eight(bins + k - 1)), count + counts[k - 1]
        cost = half_area(side) * leaves_for(count) + far_cost[k]
        if cost < best.cost and 0 < count < total:
            best[0] = Cut(cost, axis, k)


cdef int split_point(Bounds *items, const Range *r) noexcept nogil:
    """Reorder a range, and return where its second part starts."""
    cdef int total = r.stop - r.start, used = min(<int>BINS, 4 + total // 2), axis, i, k, middle
    cdef Bounds[3][BINS] bins
    cdef int[3][BINS] counts
    cdef float[3] scale
    cdef float size
    cdef Cut best = Cut(INFINITY, -1, 0)
    cdef Bounds item
    for axis in range(3):
        # A little under the number of bins, so that no rounding takes a centre past the last.
        size = -r.centres.minus_high[axis] - r.centres.low[axis]
        scale[axis] = <float>(used * 0.9999 / size) if size > 1e-30 else 0
        for k in range(used):
            store(bins[axis][k].low, nothing())
            counts[axis][k] = 0
    for i in range(r.start, r.stop):
        for axis in range(3):
            k = bin_of(items + i, axis, r.centres.low[axis], scale[axis])
            store(bins[axis][k].low, least8(eight(&bins[axis][k]), eight(items + i)))
            counts[axis][k] += 1
    for axis in range(3):
        try_axis(bins[axis], counts[axis], used, total, axis, &best)
    if best.axis < 0 or r.splits >= MOST_SPLITS:  # as when all the centres are one
        return r.start + max(LEAF * (leaves_for(total) // 2), 1)

    middle, axis = r.start, best.axis
    for i in range(r.start, r.stop):  # always swapping is quicker than a branch that is a toss-up
        item = items[i]
        items[i] = items[middle]
        items[middle] = item
        middle += bin_of(&item, axis, r.centres.low[axis], scale[axis]) < best.bin
    return middle


cdef void split(Bounds *items, Range *first, Range *second) noexcept nogil:
    """`first` is the whole at the start."""
    second.start, second.stop = split_point(items, first), first.stop
    first.stop, first.splits = second.start, first.splits + 1
    second.splits = first.splits
    measure(items, first)
    measure(items, second)

# A broad phase for pieces against each other: sweep and prune, in horizontal strips.
#
#       ----------------------------------      Each piece's box is listed in the strips that it
#        [a  ]  [c ]      [d]                   spans, in the order of its left side. The boxes that
#       ---[b    ]--------[ ]--[e      ]--      overlap it in x are then the next few in the list.
#          [     ]                              A pair counts in the lowest strip that has both.
#       ----------------------------------
#
# Boxes are rounded to integers by a function that never decreases, so no overlap is lost, and two
# counting sorts order them. Unlike the grid, the strips are cheap enough to build for one use. They
# part only boxes, so they give up on long slanted pieces side by side, and on crowds.

from libc.stdint cimport int64_t

from segfast._core.buckets cimport count_item, lay_out_buckets, new_buckets, next_place
from segfast._core.interrupts cimport Watch, tick
from segfast._core.memory cimport allocate, free
from segfast._exact.shapes cimport Wall
from segfast._grid.cells cimport Box, box_of
from segfast._planar.rulers cimport Ruler, bulk_of, mark, ruler_for

cdef enum:
    HEIGHT_BITS = 30    # of a rounded y
    SPARE_COLUMNS = 256  # values of a rounded x, besides one for each piece
    LISTING_WORK = 16

cdef struct Listing:  # a piece's rounded box, whose sides belong to it
    int left
    int right
    int bottom
    int top
    int piece

cdef struct Strips:  # starts as zeros, and its owner calls `release_strips`
    int count
    int shift    # a rounded y is in the strip y >> shift
    int *starts  # strip k has listings[starts[k]:starts[k + 1]]
    Listing *listings


cdef inline int build_strips(
    Strips *s, const Wall *pieces, int count, double reach, Watch *watch
) except -1 nogil:
    """List the boxes of one or more pieces, grown by `reach`."""
    cdef int i, strip, columns = count + SPARE_COLUMNS
    cdef Box bulk = bulk_of(pieces, count)
    cdef Ruler x = ruler_for(&bulk, 0, columns), y = ruler_for(&bulk, 1, 1 << HEIGHT_BITS)
    cdef int64_t heights = 0
    cdef Box box
    cdef Listing each
    cdef Listing *boxes = <Listing *>allocate(count * (sizeof(Listing) + sizeof(int)))
    cdef int *by_left = <int *>(boxes + count)
    cdef int *column_starts = NULL
    try:
        column_starts = new_buckets(columns + 1)
        for i in range(count):
            box = box_of(pieces + i)
            boxes[i] = each = Listing(
                <int>mark(x, box.lo[0] - reach), <int>mark(x, box.hi[0] + reach),
                <int>mark(y, box.lo[1] - reach), <int>mark(y, box.hi[1] + reach), i)
            heights += each.top - each.bottom
            count_item(column_starts, each.left)
        lay_out_buckets(column_starts, columns + 1)

        # At least as high as the mean box, so that there are at most three listings to a piece.
        while <int64_t>count << s.shift < max(2 * heights, 1 << HEIGHT_BITS):
            s.shift += 1
        s.count = (1 << HEIGHT_BITS >> s.shift) + 1
        s.starts = new_buckets(s.count)
        for i in range(count):
            by_left[next_place(column_starts, boxes[i].left)] = i
            for strip in range(boxes[i].bottom >> s.shift, (boxes[i].top >> s.shift) + 1):
                count_item(s.starts, strip)
            tick(watch, LISTING_WORK)
        s.listings = <Listing *>allocate(lay_out_buckets(s.starts, s.count) * sizeof(Listing))
        for i in range(count):
            each = boxes[by_left[i]]
            for strip in range(each.bottom >> s.shift, (each.top >> s.shift) + 1):
                s.listings[next_place(s.starts, strip)] = each
            tick(watch, LISTING_WORK)
    finally:
        free(column_starts)
        free(boxes)
    return 0


cdef inline void release_strips(Strips *s) noexcept nogil:
    free(s.starts)
    free(s.listings)

# Walking the BVH. Each function calls a search's judge once for every leaf that may hold an item
# within the search's reach, the nearer leaves roughly first, and perhaps for some other leaves too.
# Which others, and in what order, may depend on the SIMD level, so no result may depend on either.

from segfast._exact.screens.boxes cimport Beam, Blur
from segfast._exact.shapes cimport Point
from segfast._tree.nodes cimport WIDTH, Bvh, Search

cdef enum:
    WAVE = 64        # the most rays that walk together
    WAVE_DEPTH = 24  # a BVH that is deeper is walked by one ray at a time

cdef struct Cast:   # a search along origin + t * step, for t from 0 to its reach
    Search *search
    Point origin
    Point step      # finite and not zero; it may have been rounded once

cdef struct Screen:  # a ray or a box in the frame, which the children's boxes are tested against
    bint is_ray      # a constant wherever it is read, so that the other case compiles away
    Beam[3] beams    # the ray, axis by axis
    Blur blur        # the box
    double units     # the frame's units in one unit of the search's reach

cdef struct Siblings:  # the children of one node that a ray has still to visit
    float[WIDTH] keys  # a lower bound on each one's distance, or NO_KEY; see `take_least`
    int[WIDTH] children

cdef struct Descent:  # the state of one ray of a wave
    Screen screen
    Search *search
    Siblings *top  # of its stack
    float limit    # its reach, in the frame
    int child      # the node or leaf that it visits next

# A wave is up to 64 rays that walk the BVH together. One ray alone spends its time on mispredicted
# branches and on waiting for the next node to load. So a wave takes each stage for all its rays
# before the next stage, and sorts them into lists instead of branching:
#
#     start --> at_node --screen the 8 boxes, push a row--+
#                  ^                                      v
#                  +------------ a node ------------- choosing --stack is empty--> done
#                                                     |      ^
#               at_leaf <-------- a leaf -------------+      |
#                  +-------------judge, lower the limit------+
#
# Choosing takes the nearest child that is left in the top row of the ray's stack. The stacks are
# the columns of one array, so that the rows in use lie close together:
#
#                  ray 0      ray 1      ray 2    ...
#     stacks[2]             [siblings]
#     stacks[1]  [siblings] [siblings] [siblings]       the root's children
#     stacks[0]  [ empty  ] [ empty  ] [ empty  ]       so that choosing needs no test for the end
#
# It takes over 100 KB, so it belongs on the heap. The caller fills `casts`, and nothing else.
cdef struct Wave:
    Siblings[WAVE_DEPTH + 2][WAVE] stacks
    Cast[WAVE] casts
    Descent[WAVE] descents
    Descent *at_node[WAVE + 1]
    Descent *at_leaf[WAVE + 1]
    Descent *choosing[WAVE + 1]

# Offer the leaves within a radius of a cast.
cdef int offer_along(const Bvh *bvh, Cast cast, double radius) except -1 nogil
# The same with no radius, for the first n of a wave's casts. Their searches share one watch.
cdef int offer_along_all(const Bvh *bvh, Wave *wave, int n) except -1 nogil
# Offer the leaves within a radius of a segment, which may be a point. This sets the reach.
cdef int offer_between(
    const Bvh *bvh, Search *search, Point a, Point b, double radius
) except -1 nogil
# Offer the leaves within the reach of a box, which may be a point.
cdef int offer_in_box(const Bvh *bvh, Search *search, Point lo, Point hi) except -1 nogil


cdef inline Point half_step(Point a, Point b) noexcept nogil:
    """Half of b - a, which is finite even where the whole overflows."""
    return Point(0.5 * b.x - 0.5 * a.x, 0.5 * b.y - 0.5 * a.y, 0.5 * b.z - 0.5 * a.z)

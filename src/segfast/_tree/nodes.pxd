# The layout of the bounding volume hierarchy (BVH), as build.pyx writes it and offers.pyx walks it.
# Each node has up to eight children, and each leaf up to four items.
#
# The children's boxes are float32, rounded outward, in a frame that puts the middle of the scene
# at zero and gives it a size near 1. They only cull: a query is offered every leaf that may matter,
# and judges its items in doubles or exactly.

from libc.stdint cimport uint32_t

from segfast._core.interrupts cimport Watch
from segfast._exact.shapes cimport Item, Point, Solid, Triangle

cdef extern from *:
    # Coordinates in the frame are clamped to this. A box that reaches it is stored as unbounded.
    const double HORIZON "1e30"

cdef enum:
    WIDTH = 8  # the most children of a node
    LEAF = 4   # the most items of a leaf
    # After this many nested splits a range of items is simply halved, which bounds the depth:
    # 26 halvings bring the most items that a BVH may have down to a leaf.
    MOST_SPLITS = 100
    MOST_DEPTH = 128

# A node is 256 bytes, or four cache lines. Each row below is 32 bytes, so that one vector load
# gets the same number for all eight children.
#
#     child:      0   1   2   3   4   5   6   7
#               +---+---+---+---+---+---+---+---+
#     bounds[0] |             low x             |
#     bounds[1] |             low y             |
#     bounds[2] |             low z             |
#     bounds[3] |            high x             |
#     bounds[4] |            high y             |
#     bounds[5] |            high z             |
#     children  |    a node's or leaf's code    |
#               +----+--------------------------+
#               |used|         padding          |
#               +----+--------------------------+
cdef struct Node:
    float[6][WIDTH] bounds  # a child that does not exist has low = infinity and high = -infinity
    # A node's number, or for a leaf the negative ~(LEAF * the slot of its first item + count - 1).
    int[WIDTH] children
    uint32_t used           # a bit for each child that exists
    uint32_t[7] padding

cdef struct Bvh:
    const Node *nodes     # the first is the root
    const double *fields  # a copy of the items, leaf after leaf; an item's place there is its slot
    const int *ids        # for each slot, the item's index in the input
    int count             # of items
    int depth             # the most nodes on the way to a leaf
    Solid solid           # the kind of item, whose value is the number of fields that each has
    Point middle          # the origin of the frame
    double scale          # a power of two: a length of 2 in the scene is this long in the frame

# A leaf's items are stored field by field, with no padding. An item's place in its leaf is its
# lane. For three triangles, with corners a, b and c:
#
#              |   a.x    |   a.y    |   a.z    |   b.x    |     |   c.z    | the next leaf
#     fields   | 0  1  2  | 0  1  2  | 0  1  2  | 0  1  2  | ... | 0  1  2  | ...
#     ids      | 0  1  2  | the next leaf ...
#
# A vector loop may always read LEAF lanes of a field or of the ids, since both arrays have spare
# room at the end. It must ignore the lanes from `count` on.
cdef struct Leaf:
    const double *fields
    const int *ids
    Py_ssize_t count

# What a walk knows of a query. The query's own struct starts with this one, so that its judge can
# cast the pointer back.
cdef struct Search:
    # The t or distance past which nothing matters. The judge lowers it as it finds better items,
    # and makes it negative to end the search.
    double reach
    int (*judge)(Search *search, const Leaf *leaf) except -1 nogil  # called for each leaf offered
    Watch *watch


cdef inline Point in_frame(const Bvh *bvh, Point p) noexcept nogil:
    """A point in the frame, with a relative error of 2**-52 and an absolute one of 1e-33 at most.

    Halving first keeps the difference from overflowing.
    """
    return Point((0.5 * p.x - 0.5 * bvh.middle.x) * bvh.scale,
                 (0.5 * p.y - 0.5 * bvh.middle.y) * bvh.scale,
                 (0.5 * p.z - 0.5 * bvh.middle.z) * bvh.scale)


cdef inline int leaf_code(int slot, int count) noexcept nogil:
    """What a node holds for the leaf of `count` items that starts at this slot."""
    return ~(LEAF * slot + count - 1)


cdef inline Leaf leaf_of(const Bvh *bvh, int code) noexcept nogil:
    cdef size_t packed = <unsigned>~code, slot = packed // LEAF
    return Leaf(bvh.fields + slot * <int>bvh.solid, bvh.ids + slot, packed % LEAF + 1)


cdef inline Point point_of(const Leaf *leaf, Py_ssize_t lane, int field) noexcept nogil:
    """The point whose x is this field of an item: 0 for its first point, 3 or 6 for the others."""
    cdef const double *x = leaf.fields + field * leaf.count
    return Point(x[lane], x[leaf.count + lane], x[2 * leaf.count + lane])


cdef inline Triangle triangle_in(const Leaf *leaf, Py_ssize_t lane) noexcept nogil:
    return Triangle(point_of(leaf, lane, 0), point_of(leaf, lane, 3), point_of(leaf, lane, 6))


cdef inline Item item_in(const Leaf *leaf, Py_ssize_t lane, Solid solid) noexcept nogil:
    """The fields that this kind of item lacks are zero, so that `same_item` can compare all."""
    cdef Item item
    cdef int field, used = solid
    for field in range(9):
        item.fields[field] = leaf.fields[field * leaf.count + lane] if field < used else 0.0
    return item


cdef inline bint same_item(const Item *item, const Item *other) noexcept nogil:
    cdef int field
    for field in range(9):
        if item.fields[field] != other.fields[field]:
            return False
    return True

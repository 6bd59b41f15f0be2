# The search tree: each node has up to eight boxes, and each leaf up to four items.
#
# The boxes are float32, rounded outward, in a frame that puts the middle of the scene at zero and
# gives it a size near 1. They only cull: a query is offered every leaf that may matter, and judges
# its items in doubles or exactly.

from libc.stdint cimport uint32_t

from segfast._core.interrupts cimport Watch
from segfast._exact.shapes cimport Item, Point, Solid, Triangle

cdef extern from *:
    # Coordinates in the frame stop here, and a box that reaches this far goes on for ever.
    const double HORIZON "1e30"

cdef enum:
    WIDTH = 8        # of a node
    LEAF = 4         # items
    # Past this many splits, a range is simply halved. That takes at most 26 more.
    MOST_SPLITS = 100
    MOST_DEPTH = 128

cdef struct Node:  # 256 bytes
    float[6][WIDTH] bounds  # low x, y and z, then high; inside out for a child that does not exist
    # A node's number, or for a leaf ~(LEAF * the slot of its first item + its count - 1).
    int[WIDTH] children
    uint32_t used           # a bit for each child that exists
    uint32_t[7] padding

cdef struct Nodes:
    const Node *nodes     # the first is the root
    # The items, by slot. Those of a leaf lie together, field by field: all their first doubles,
    # then all their second. LEAF numbers can be read from each field, and from the ids.
    const double *fields
    const int *ids        # each slot's index in the input
    int count
    int depth             # the most nodes on the way to a leaf
    Solid solid
    Point middle          # of the frame
    double scale          # its units in two of the scene's; a power of two

cdef struct Leaf:
    const double *fields
    const int *ids
    Py_ssize_t count

# A query's own struct starts with this one, and its judge casts the pointer back.
cdef struct Search:
    double reach  # the t or distance past which nothing matters, or negative to end the search
    int (*judge)(Search *search, const Leaf *leaf) except -1 nogil
    Watch *watch


cdef inline Point in_frame(const Nodes *tree, Point p) noexcept nogil:
    """Within 2 U of the truth, and 1e-33. Halving first keeps the difference from overflowing."""
    return Point((0.5 * p.x - 0.5 * tree.middle.x) * tree.scale,
                 (0.5 * p.y - 0.5 * tree.middle.y) * tree.scale,
                 (0.5 * p.z - 0.5 * tree.middle.z) * tree.scale)


cdef inline Point point_of(const Leaf *leaf, Py_ssize_t lane, int field) noexcept nogil:
    cdef const double *x = leaf.fields + field * leaf.count
    return Point(x[lane], x[leaf.count + lane], x[2 * leaf.count + lane])


cdef inline Triangle triangle_in(const Leaf *leaf, Py_ssize_t lane) noexcept nogil:
    return Triangle(point_of(leaf, lane, 0), point_of(leaf, lane, 3), point_of(leaf, lane, 6))


cdef inline Item item_in(const Leaf *leaf, Py_ssize_t lane, Solid solid) noexcept nogil:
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

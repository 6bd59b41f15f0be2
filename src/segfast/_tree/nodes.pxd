# The layout of the bounding volume hierarchy (BVH), as build.pyx writes it and the walks read it.
# Each node has up to eight children, and each leaf up to eight triangles, or four other items.
#
# The children's boxes are float32, rounded outward, in a frame that puts the middle of the scene
# at zero and gives it a size near 1. They only cull: a query is offered every leaf that may matter,
# and judges its items in doubles or exactly.

from segfast._core.interrupts cimport Watch
from segfast._core.machine cimport prefetch
from segfast._exact.screens.facets cimport Facets
from segfast._exact.shapes cimport TRIANGLE, Item, Point, Solid, Triangle

cdef extern from *:
    # Coordinates in the frame are clamped to this. A box that reaches it is stored as unbounded.
    const double HORIZON "1e30"

cdef enum:
    WIDTH = 8  # the most children of a node
    LEAF = 4   # the most capsules or boxes of a leaf; it may have WIDTH triangles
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
#     floors    | 0, or infinity for no child   |
#               +---+---+---+---+---+---+---+---+
cdef struct Node:
    float[6][WIDTH] bounds  # a child that does not exist has low = infinity and high = -infinity
    # A node's number, or for a leaf the negative ~(WIDTH * its place + count - 1).
    int[WIDTH] children
    float[WIDTH] floors     # the least t or distance that a child can have

cdef struct Mesh:  # the arrays that a BVH of triangles was built from
    const Point *vertices
    const int *corners  # the three vertex numbers of each triangle

# A leaf of triangles is one `Facets`, in float32, and its place is that one's number. Only the few
# that pass its screen are then read from the mesh. A leaf of other items holds them in doubles, and
# its place is the slot of the first.
cdef struct Bvh:
    const Node *nodes     # the first is the root
    const Facets *facets  # for triangles
    Mesh mesh
    const double *fields  # for other items: a copy of them, each in its slot, leaf after leaf
    const int *ids        # for each slot, the item's index in the input
    int count             # of items
    int depth             # the most nodes on the way to a leaf
    Solid solid           # the kind of item, whose value is the number of fields that each has
    Point middle          # the origin of the frame
    double scale          # a power of two: a length of 2 in the scene is this long in the frame

# A leaf as a judge sees it. An item's place in its leaf is its lane. Capsules and boxes are stored
# field by field, with no padding. For three boxes, with corners lo and hi:
#
#              |   lo.x   |   lo.y   |   lo.z   |   hi.x   |     |   hi.z   | the next leaf
#     fields   | 0  1  2  | 0  1  2  | 0  1  2  | 0  1  2  | ... | 0  1  2  | ...
#     ids      | 0  1  2  | the next leaf ...
#
# A vector loop may always read LEAF lanes of a field or of the ids, since both arrays have spare
# room at the end. It must ignore the lanes from `count` on.
cdef struct Leaf:
    const double *fields
    const int *ids
    Py_ssize_t count
    const Mesh *mesh  # for triangles, in place of the fields

# What a walk knows of a query. The query's own struct starts with this one, so that its judge can
# cast the pointer back.
cdef struct Search:
    # The t or distance past which nothing matters. The judge lowers it as it finds better items,
    # and makes it negative to end the search.
    double reach
    int (*judge)(Search *search, const Leaf *leaf) except -1 nogil  # called for each leaf offered
    Watch *watch


cdef inline Point step_in_frame(const Bvh *bvh, Point start, Point end) noexcept nogil:
    """end - start in the frame, with a relative error of 2**-52 and an absolute one of 1e-33.

    Halving first keeps the difference from overflowing.
    """
    return Point((0.5 * end.x - 0.5 * start.x) * bvh.scale,
                 (0.5 * end.y - 0.5 * start.y) * bvh.scale,
                 (0.5 * end.z - 0.5 * start.z) * bvh.scale)


cdef inline Point in_frame(const Bvh *bvh, Point p) noexcept nogil:
    return step_in_frame(bvh, bvh.middle, p)


cdef inline int leaf_code(int place, int count) noexcept nogil:
    """What a node holds for a leaf of `count` items."""
    return ~(WIDTH * place + count - 1)


cdef inline size_t place_of(int code) noexcept nogil:
    return <size_t>(<unsigned>~code) // WIDTH


cdef inline size_t count_of(int code) noexcept nogil:
    return <size_t>(<unsigned>~code) % WIDTH + 1


cdef inline unsigned lanes_of(int code) noexcept nogil:
    """A bit for each item of a leaf."""
    return 255u >> (code & (WIDTH - 1))


cdef inline Leaf leaf_of(const Bvh *bvh, int code) noexcept nogil:
    """For capsules and boxes."""
    cdef size_t slot = place_of(code)
    return Leaf(bvh.fields + slot * <int>bvh.solid, bvh.ids + slot, count_of(code), NULL)


cdef inline void prefetch_child(const Bvh *bvh, int child) noexcept nogil:
    """Prefetch a node, or a leaf's ids and first four cache lines, choosing without a branch."""
    cdef size_t node = <size_t>bvh.nodes + <unsigned>child * sizeof(Node), is_leaf = -(child < 0)
    cdef Leaf leaf = leaf_of(bvh, child)
    if bvh.solid == TRIANGLE:
        leaf.fields = <const double *>(bvh.facets + place_of(child))
        leaf.ids = &bvh.facets[place_of(child)].ids[0]
    cdef size_t start = node ^ ((node ^ <size_t>leaf.fields) & is_leaf)
    cdef int line
    for line in range(4):
        prefetch(<const char *>(start + 64 * line))
    prefetch(<const char *>(node ^ ((node ^ <size_t>leaf.ids) & is_leaf)))


cdef inline Point point_of(const Leaf *leaf, Py_ssize_t lane, int field) noexcept nogil:
    """The point whose x is this field of a capsule or a box: 0 or 3."""
    cdef const double *x = leaf.fields + field * leaf.count
    return Point(x[lane], x[leaf.count + lane], x[2 * leaf.count + lane])


cdef inline Triangle triangle_of(const Mesh *mesh, Py_ssize_t index) noexcept nogil:
    cdef const int *corners = mesh.corners + 3 * index
    return Triangle(mesh.vertices[corners[0]], mesh.vertices[corners[1]], mesh.vertices[corners[2]])


cdef inline Triangle triangle_in(const Leaf *leaf, Py_ssize_t lane) noexcept nogil:
    return triangle_of(leaf.mesh, leaf.ids[lane])


cdef inline Item item_in(const Leaf *leaf, Py_ssize_t lane, Solid solid) noexcept nogil:
    """The fields that this kind of item lacks are zero, so that `same_item` can compare all."""
    cdef Item item
    cdef int field, used = solid
    if solid == TRIANGLE:
        item.triangle = triangle_in(leaf, lane)
        return item
    for field in range(9):
        item.fields[field] = leaf.fields[field * leaf.count + lane] if field < used else 0.0
    return item


cdef inline bint same_item(const Item *item, const Item *other) noexcept nogil:
    cdef int field
    for field in range(9):
        if item.fields[field] != other.fields[field]:
            return False
    return True

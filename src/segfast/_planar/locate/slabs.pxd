# A segment tree of edges by height, which finds the label of the face that holds a point. It is
# exact, and takes O(log² n) steps however the edges lie, unless they cross each other.
#
# Labels. An edge's `flip` is the XOR of the labels on its two sides. So a point's label is that of
# the outside, XORed with the flips of the edges that its ray crosses (crossing.pxd). With the two
# labels OUTSIDE and INSIDE this is the even-odd rule, which holds for edges that cross, too. With a
# label for each room it finds the room.
#
# Slabs. Some of the vertices are *floors*, which cut the plane into horizontal slabs. The slabs are
# the tree's leaves, and an edge is listed at the few nodes that cover just the slabs that it spans.
# An edge that ends strictly inside a slab is in that slab's *loose* list, which is short.
#
#       floor 3 ------------------------      With two branches to a node, this edge is listed
#                        /   slab 2           - in the loose list of slab 2, where it ends;
#       floor 2 --------/---------------      - at the parent of slabs 0 and 1, which it spans.
#                      /     slab 1
#       floor 1 ------/-----------------      A point tries each loose edge of its slab, and
#                    /       slab 0           searches each list from that leaf up to the root.
#       floor 0 ----o-------------------
#
# Runs. A node's edges are sorted from left to right, so a binary search finds those that the ray
# crosses. Edges that cross each other have no such order. They split the list into sorted *runs*,
# and each run is searched.

from segfast._core.interrupts cimport Watch
from segfast._exact.shapes cimport Point, Wall

cdef struct Labels:  # of an edge
    int flip
    int label  # of the points on it

cdef struct Floor:
    double x
    double y
    int label

cdef struct Tail:  # the entries from one to the end of its run
    int count
    int flips  # the XOR of theirs

cdef struct Slabs:  # starts as zeros, and its owner calls `free_slabs`
    int outside    # the label
    # A step of a search reads only `entries` and `edges`, so all else is kept out of their way.
    Wall *edges    # each start `is_lower` than its end, or the same
    Labels *labels
    Floor *floors  # count + 1 of them, from the lowest vertex to the highest
    int count      # of slabs; -1 if there are no edges
    # List k is entries[starts[k]:starts[k + 1]]. The slabs' loose lists come first, then their
    # leaves, and then each level of the tree, with one node for each whole group of BRANCHES below.
    int *starts
    int *entries  # each is the number of an edge
    Tail *tails   # for each entry that is not loose

cdef struct Query:
    Point p       # finite
    int label     # the result
    int slab      # this and the next are the search's own
    int boundary  # the lowest label of the edges that p is on, or -1

# `segments` is a contiguous (n, 2, 2) array of finite doubles. `faces` has the labels on both sides
# of each, with -1 for the outside, and a point on some edges gets the lowest other label beside
# them. If it is NULL, the segments are a polygon's, and the labels are Containments.
cdef int build_slabs(Slabs *s, segments, const int *faces) except -1
cdef void free_slabs(Slabs *s) noexcept
cdef int search_slabs(const Slabs *s, Query *queries, int n, Watch *watch) except -1 nogil

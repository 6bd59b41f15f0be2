# Rounding the points of a mesh that are nearest to a block of others, in vector loops.

from segfast._calls.batch.block cimport ROWS, Block
from segfast._exact.features cimport Feature
from segfast._exact.shapes cimport Point
from segfast._tree.nodes cimport Mesh

cdef struct Feet:  # the scratch memory for a block
    Feature[ROWS] features  # of each row's triangle; the caller fills this and nothing else
    int[ROWS] rows          # that are rounded together
    Point[4][ROWS] given    # their points and corners, packed
    Point[ROWS] points      # and their answers
    double[3][ROWS] numbers

# The block's first given column has the points, and its first found one the triangles' indexes, or
# NO_ITEM. This fills the others, which are those of a Foot.
cdef int round_feet(Block *b, int n, const Mesh *mesh, Feet *feet) except -1 nogil

# Bounds on the share of a winding number that comes from open edges, without visiting most of them.
#
# The open edges form loops, and a *cap* is a set of triangles that spans those loops. Its inner
# edges cancel, so the sum of solid_angle.pxd over the cap's triangles is the sum over the rim. For
# triangles that the upward ray misses, that sum is minus their solid angle, and from afar a
# multipole expansion gives it (Barill and others, "Fast winding numbers for soups and clouds",
# 2018). So a walk of a tree over the cap takes each estimate whose error is small enough, adds up
# those errors, and sums the edges of only the few triangles that are left.

from segfast._core.interrupts cimport Watch
from segfast._exact.screens.walls cimport Span
from segfast._exact.shapes cimport Point

cdef enum:
    FAN = 8       # the lanes of a node or a leaf
    DEEPEST = 32  # levels of nodes

cdef extern from *:
    const double LARGEST "1e50"     # of the coordinates of a cap, and of its viewpoint
    const double SMALLEST "1e-30"   # of the radii
    const double NOWHERE "(-4e50)"  # the z of an unused lane, which is otherwise zeros

cdef struct CapNode:  # 1,056 bytes: a cluster in each lane, whose moments `expand` defines
    double[3][FAN] centre
    double[FAN] radius         # r + r / 64 + SMALLEST, where r reaches its farthest corner
    double[2][FAN] reach       # of its corners from the centre, in x and in y
    double[3][FAN] dipole      # N
    double[6][FAN] quadrupole  # the coefficients of xx, yy, zz, xy, xz and yz in D.Q D
    double[FAN] spread
    int[FAN] child             # k for node k, and ~k for leaf k

cdef struct CapLeaf:  # 576 bytes: a triangle in each lane
    double[9][FAN] fields

cdef struct Cap:
    const CapNode *nodes  # the root is the first
    const CapLeaf *leaves
    Py_ssize_t count   # of the leaves; 0 for a rim that has no cap

# Bound what `rim_turns` gives for the cap's rim, and return the work that this took. An estimate is
# taken if its error is at most `tolerance`, in steradians, which must be at most 1 / 16.
cdef Py_ssize_t bound_turns(
    const Cap *cap, Point p, double tolerance, Span *turns, Watch *watch
) except -1 nogil


cdef inline double rounding_of(const Cap *cap) noexcept nogil:
    """The error, in steradians, that no tolerance removes. far_field.pyx derives it."""
    cdef double n = <double>cap.count * <int>FAN
    return 1e-7 + n * (1e-10 + n * 2e-15)

# The exact questions that `mesh.inspect` asks of two triangles. Both must have area. A distance of
# just `tol` counts as within it.

from segfast._exact.shapes cimport Point, Triangle

# For each corner of the other: 1 or -1 if it is more than tol before or behind the plane of the
# one, and otherwise 0.
cdef int sides_of_plane(
    const Triangle *one, const Triangle *other, double tol, double *sides
) except -1 nogil

# Whether two triangles still pass through each other after any move of one by up to tol: their
# penetration depth is more than that. Each must have corners on both `sides_of_plane` of the other.
cdef int interlock(const Triangle *one, const Triangle *other, double tol) except -1 nogil

# Whether one lies on the other, facing the same way. Their normals are less than 30 degrees
# apart. Seen along the sum of those, each is wider than tol, no shift by tol parts them, and
# wherever they overlap they are at most tol apart.
cdef int lie_together(const Triangle *one, const Triangle *other, double tol) except -1 nogil

# Seen along a triangle's normal: whether it is wider than tol, and no shift by tol takes the
# segment ab out of it.
cdef int edge_enters(const Triangle *t, Point a, Point b, double tol) except -1 nogil

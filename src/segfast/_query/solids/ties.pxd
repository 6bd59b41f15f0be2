# Judging exactly the triangles that a search's screens have left in doubt: those that a ray or a
# sight line may touch at a corner or an edge, lie in the plane of, or meet at nearly the same t.
#
# A search collects its candidates, and has them judged together. Their order changes no answer.
# These functions do not `tick`, so the caller keeps its lists short and reports the work.

from segfast._exact.shapes cimport Point, Ray, Triangle

cdef enum:
    MOST_CANDIDATES = 64  # in one list

cdef struct Candidate:  # a triangle that the query's mask sees; it need not be met at all
    const Triangle *triangle
    double earliest  # a lower bound on the t at which it is first met, or NaN or minus infinity
    int id           # its index in the mesh, which no other candidate of the list has

cdef struct Winner:
    int place      # in the list of candidates
    double latest  # an upper bound on its t

# Whether the ray first meets any candidate after min_t, which is negative if there is none, and by
# its max_t. If so, `winner` gets the first that `cull_back` leaves. In a tie the lowest id wins,
# except that a triangle met edge-on loses to one met on its face.
cdef int first_triangle(
    const Ray *ray, double min_t, const Candidate *candidates, int n, Winner *winner
) except -1 nogil
# Whether any candidate has a point strictly between two distinct points.
cdef int any_blocks(Point a, Point b, const Candidate *candidates, int n) except -1 nogil

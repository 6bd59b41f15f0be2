# The exact tier for rays and sight lines among triangles: those that touch a corner or an edge, lie
# in a triangle's plane, or meet several at nearly the same t.
#
# A search collects its candidates, and has them judged together. Their order changes no answer.
# These functions do not `tick`, so the caller keeps its lists short and reports the work.

from segfast._core.machine cimport Flag
from segfast._exact.arithmetic.signs cimport Context
from segfast._exact.questions cimport Candidate, Winner
from segfast._exact.shapes cimport Point, Ray

# Whether the ray first meets any candidate after min_t, which is negative if there is none, and by
# its max_t. If so, `winner` gets the first that `cull_back` leaves. In a tie the lowest id wins,
# except that a triangle met edge-on loses to one met on its face.
cdef int first_triangle(
    const Ray *ray, double min_t, const Candidate *candidates, int n, Winner *winner
) except -1 nogil
# Whether any candidate has a point strictly between two distinct points.
cdef int any_blocks(Point a, Point b, const Candidate *candidates, int n) except -1 nogil
# The Formula `mesh_hit`, for `exactly`.
cdef Flag exact_mesh_hit(Context cx, int dim, const void *question, void *answer) noexcept nogil

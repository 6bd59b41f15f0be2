# How two closed triangles meet, exactly, for all finite coordinates. One without area counts as the
# segment or the point that it is.
#
#     CROSS    Their relative insides meet, and neither lies in the line or the plane of the other.
#     OVERLAP  They share an area.
#     TOUCH    They share some point, and neither of those holds.
#
# They are a *joint* if all that they share is one corner, or one whole side, of both.

from segfast._exact.shapes cimport Point, Triangle

cdef enum:
    JOINT = 4  # a bit beside the Contact

# MISS, or one of the three, with the bit of a joint.
cdef int contact_between(const Triangle *a, const Triangle *b) except -1 nogil
# The same, with the first in dictionary order of the correctly rounded corners of what they share.
cdef int shared_point(const Triangle *a, const Triangle *b, Point *point) except -1 nogil

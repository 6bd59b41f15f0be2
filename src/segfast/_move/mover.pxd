# Moving a body of any shape by one step.

from segfast._exact.shapes cimport Point
from segfast._move.body cimport Body

cdef struct Move:  # the fields of the public record
    Point position
    Point motion
    double index
    Point normal

# Each takes a body that `place_body` has just placed.
cdef int slide(Body *b, Point motion, Move *move) except -1 nogil
cdef int bounce(Body *b, Point motion, int max_bounces, Move *move) except -1 nogil

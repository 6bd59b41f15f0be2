# Freeing a body that starts over a wall. recovery.pyx says how.

from segfast._exact.shapes cimport Point
from segfast._move.body cimport Body

# Free a body that overlaps a wall. True if it can now move, perhaps with a smaller radius.
cdef int push_out(Body *b, Point motion) except -1 nogil

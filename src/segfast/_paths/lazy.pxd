# Finding an arrival's next legs without a roadmap.

from segfast._paths.frontier cimport Search

# Offer the start and the nearest corners to an arrival that has been listed, and queue its cones.
cdef int look_round(Search *s, int index) except -1 nogil
# Take on a cone that has come to the front of the queue.
cdef int follow_cone(Search *s, int slot) except -1 nogil
# True if a flood fill proves that there is no way from the goal to the start.
cdef int is_cut_off(const Search *s) except -1 nogil

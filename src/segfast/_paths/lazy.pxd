# Finding an arrival's next legs without a roadmap.

from segfast._paths.frontier cimport Search

# Offer the start and the nearest corners to an arrival that has been listed, and queue its cones.
cdef int look_round(Search *s, int index) except -1 nogil
# Take on a cone that has come to the front of the queue.
cdef int follow_cone(Search *s, int slot) except -1 nogil
# True if a flood fill from the start proves, in so many steps, that there is no way to the goal.
cdef int is_cut_off(const Search *s, Py_ssize_t steps) except -1 nogil

# A light with `facing` is mounted on the walls that pass through its origin, and lights only the
# sector between them that it faces.
#
#                  /
#        dark     /     lit
#     ___________o --> facing
#                 \
#        dark      \
#
# A point that was computed on a slanted wall is rounded to one side of it. So a wall within a
# tolerance of the origin is taken as bent through it: it casts no shadow, and the directions to its
# ends, the *spokes*, bound the sector. One tolerance serves for all these walls, so that two which
# share a corner agree on where it is.

from segfast._core.buffer cimport Buffer
from segfast._exact.shapes cimport Point, Wall
from segfast._light.headings cimport Arc, Heading, Light

cdef struct Mount:  # starts as zeros, and stays so for a light without `facing`
    double tolerance
    bint is_bent     # some wall is within the tolerance, and yet not exactly through the origin
    bint has_sector  # walls leave the origin in two directions or more, so the rest is set
    Arc sector
    Wall start_wall  # those of the sector's two spokes, each running towards its spoke's end
    Wall stop_wall

cdef int find_mount(Light *light, Point facing, Mount *mount) except -1 nogil
# Exactly whether a wall is within a distance of a point.
cdef bint passes_near(const Wall *w, Point p, double distance) except -1 nogil
# Write the arcs that two have in common, and return their number: 0, 1 or 2.
cdef int shared_arcs(const Light *light, const Arc *a, const Arc *b, Arc *shared) except -1 nogil
# Drop the stretches at both ends of a lit arc that only rounding lets in along the sector's walls,
# and move the arc's `stop` to match. One stretch always stays.
cdef int drop_slivers(
    Light *light, const Mount *mount, Buffer *outline, Heading *stop
) except -1 nogil

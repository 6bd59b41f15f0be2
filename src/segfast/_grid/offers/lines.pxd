# Offering the walls along rays and segments, roughly in order from their starts.

from segfast._calls.batch.block cimport ROWS, Marks
from segfast._core.interrupts cimport Watch
from segfast._exact.shapes cimport Shape
from segfast._grid.cells cimport Grid

cdef enum:
    MOST_PACKETS = 8  # of a cell that a wave screens; `count_up` writes as many
    OFFERS = 256      # that a wave has judged at a time

cdef struct Offer:  # a wall that may meet a line; the same pair can come more than once
    int row
    int wall

# A query's own struct starts with this one, and its judge casts the pointer back.
cdef struct Lines:
    const double *first   # each row's first point, as x and y
    const double *second  # its second point, or its direction
    Shape shape           # AIMED, or SEGMENT for any line through two points
    double *reach         # for each row, the t past which nothing matters; the judge may lower it
    int (*judge)(Lines *lines, const Offer *offers, int n) except -1 nogil
    Watch *watch

cdef struct Screening:  # a packet that is to be screened against a line
    int packet
    unsigned short place  # of the line in the wave
    unsigned short lanes  # a bit for each wall that passed and is still to be offered

# Scratch memory for `offer_along_all`. The lines that are still going are stored as a structure of
# arrays, so that their arithmetic is vector loops.
cdef struct Wave:
    double[ROWS] x, y, dx, dy, inverse_x, inverse_y, at, end, speed  # the fields of their Tracks
    double[ROWS] stop   # where each one's search ends; at first, negative if `lay_track` failed
    double[ROWS] leave  # where it leaves its cell
    float[ROWS] section_x, section_y, section_dx, section_dy, section_half  # its part in that cell
    int[ROWS] row, cell, clearance
    int[ROWS] listed    # places in these arrays, for one stage to pass to the next
    Screening[(ROWS + 1) * MOST_PACKETS] screenings
    Offer[OFFERS] offers

# Offer every wall that meets one row's line at a t from 0 to its reach. `grids` is the root.
cdef int offer_along(const Grid *grids, Lines *lines, int row) except -1 nogil
# The same for the marked rows among the first n, several times faster.
cdef int offer_along_all(
    const Grid *grids, Lines *lines, Marks rows, int n, Wave *v
) except -1 nogil

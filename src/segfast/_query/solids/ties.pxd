from segfast._exact.predicates.triangles cimport any_blocks, first_triangle
from segfast._exact.questions cimport Candidate, Winner

cdef enum:
    MOST_CANDIDATES = 64  # in one list

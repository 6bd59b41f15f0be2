# The signed winding numbers of a half-edge graph's faces, for any number of polygons at once.
#
# A piece's labels say which polygons run along it, and how often: the *count* is the runs in the
# piece's direction less those against it. The unbounded face has winding number 0, and
#
#       winding on the left = winding on the right + count.
#
# A depth-first search of the faces carries one winding number for each polygon, and changes them
# as it crosses a piece. It reads no coordinate, so a piece that rounding has bent cannot mislead
# it. A table of every polygon's number for every face would be quadratic, so a polygon's number is
# written only for the two faces beside each of its labels. That is where a fill rule needs it.

from segfast._core.interrupts cimport Watch, tick
from segfast._core.memory cimport allocate_zeros, free
from segfast._planar.half_edges cimport STEP_WORK, UNBOUNDED, HalfEdges, piece_of, twin

cdef struct Windings:
    const int *starts   # piece i has the labels from starts[i] up to starts[i + 1]
    const int *polygon  # of each label
    const int *count    # of each label
    int *beside         # the result: for each label, the number on the left and that on the right


cdef inline int cross(Windings w, int *winding, int edge, Watch *watch) except -1 nogil:
    """Change the polygons' numbers from those of a half-edge's face to those of its twin's."""
    cdef int k, first = w.starts[piece_of(edge)], stop = w.starts[piece_of(edge) + 1]
    for k in range(first, stop):
        winding[w.polygon[k]] += w.count[k] if edge & 1 else -w.count[k]
    return tick(watch, STEP_WORK * <Py_ssize_t>(stop - first))


cdef inline int wind_faces(
    const HalfEdges *g, Windings w, Py_ssize_t polygons, Watch *watch
) except -1 nogil:
    cdef int *winding = <int *>allocate_zeros((polygons + 2 * g.faces + 2 + g.count) * sizeof(int))
    # These hold a half-edge plus 1, or 0 for none. The first two have a place at UNBOUNDED.
    cdef int *untried = winding + polygons + 1  # for each face, the head of a list of its edges
    cdef int *way_back = untried + g.faces + 1  # for each visited face, the edge it was entered by
    cdef int *later = way_back + g.faces        # for each half-edge, the next in its list
    cdef Py_ssize_t k
    cdef int edge, beyond, face = UNBOUNDED
    try:
        for edge in range(g.count):
            later[edge], untried[g.face[edge]] = untried[g.face[edge]], edge + 1
        while untried[face] or face != UNBOUNDED:
            if untried[face]:
                edge = untried[face] - 1
                untried[face], beyond = later[edge], g.face[twin(edge)]
                for k in range(w.starts[piece_of(edge)], w.starts[piece_of(edge) + 1]):
                    w.beside[2 * k + (edge & 1)] = winding[w.polygon[k]]
                if beyond == UNBOUNDED or way_back[beyond]:
                    continue
                way_back[beyond] = twin(edge) + 1
            else:
                edge = way_back[face] - 1
            cross(w, winding, edge, watch)
            face = g.face[twin(edge)]
    finally:
        free(winding)
    return 0

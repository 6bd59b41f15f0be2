# From the shortlists that a wave's walk makes in float32 to the candidates that are judged exactly.
# A screen in doubles comes between, which settles nearly all but true ties.

from segfast._calls.batch.block cimport Runner
from segfast._exact.questions cimport Candidate
from segfast._exact.shapes cimport Triangle
from segfast._query.solids.scene cimport Solids
from segfast._tree.nodes cimport Mesh
from segfast._tree.walkers cimport SHORTLIST, Walker
from segfast._tree.waves cimport LONE_STACK, WAVE, WAVE_STACKS, Goal, Shorten, Wave

cdef enum:
    FEW = 8  # a list that is no longer mostly holds true ties, such as the triangles at a vertex

cdef struct LoneStack:  # for a single call, on the thread's stack
    float[LONE_STACK] keys
    int[LONE_STACK] children

cdef struct WaveScratch:  # for a batch
    Walker[WAVE] walkers
    int[WAVE] rows  # of the block, for each walker
    float[WAVE_STACKS] keys
    int[WAVE_STACKS] children

cdef struct Sifted:  # what the screen in doubles leaves of a ray's shortlist
    Candidate[SHORTLIST] candidates
    Triangle[SHORTLIST] triangles  # which the candidates point to
    int count
    bint is_sure   # that one of them counts: the ray meets it in time, or it blocks
    double latest  # if so, an upper bound on its t

# Drop the listed triangles that the ray surely misses, or meets after one that is sure. For the
# goal ANY the ray is a sight line, which a triangle blocks only between t = 0 and t = 1.
cdef void sift(const Walker *w, Goal goal, const Mesh *mesh, Sifted *left) noexcept nogil
# Drop from the list those that are surely beyond the limit, or lose to another.
cdef void sift_by_distance(Walker *w, const Mesh *mesh) noexcept nogil
# Prefetch the corners of the first and last triangle of each list, which are mostly all.
cdef void prefetch_listed(const Mesh *mesh, const Walker *walkers, int n) noexcept nogil


cdef inline Wave lone_wave(Runner *runner, Shorten shorten, LoneStack *stack) noexcept nogil:
    cdef const Solids *scene = <const Solids *>runner.subject
    return Wave(&scene.bvh, scene.layers, &runner.watch, shorten, &stack.keys[0],
                &stack.children[0], LONE_STACK)


cdef inline Wave full_wave(Runner *runner, Shorten shorten, WaveScratch *scratch) noexcept nogil:
    cdef const Solids *scene = <const Solids *>runner.subject
    return Wave(&scene.bvh, scene.layers, &runner.watch, shorten, &scratch.keys[0],
                &scratch.children[0], WAVE_STACKS)

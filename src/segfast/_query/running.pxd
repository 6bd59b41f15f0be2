# Running a search from an index's method, for the queries in 2D and in 3D.

from segfast._calls.batch.block cimport Runner, SearchRow
from segfast._calls.batch.job cimport Subject
from segfast._core.interrupts cimport lone_watch
from segfast._core.machine cimport rarely
from segfast._exact.columns cimport Columns
from segfast._input.points cimport check


cdef class Queries:
    cdef Subject scene


cdef inline const void *subject_of(Queries index) except NULL:
    """The struct that the index's searches read: Walls in 2D, and Solids in 3D."""
    if rarely(index.scene is None):
        raise ValueError(f"this {type(index).__name__} was never given its items")
    return index.scene.data


cdef inline int run_row(
    Queries index, Columns columns, SearchRow each, const void *question, void *answer
) except -1:
    """Search for one question, or raise its error. Returns whether it found anything."""
    cdef Runner runner
    runner.watch, runner.columns, runner.subject = lone_watch(), columns, subject_of(index)
    check(columns, columns.dim, question)
    return each(&runner, question, answer)

from segfast._calls.batch.block cimport Block, Description

# Answer the marked rows among a block's first n. Those that are not marked, and those that prove
# invalid, get each column's blank (INVALID, -1 or NaN). Returns the first invalid row, or n.
cdef int answer_block(const Description *op, Block *b, int n) except -1 nogil

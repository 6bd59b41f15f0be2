# A second structure, for the scenes that crowd any grid: many long walls side by side, or the
# spokes of a hub. It is a tree of lines, each along a wall or an axis, that parts the walls by
# exact signs. A wall that crosses a line or lies on it is kept on both sides, uncut.

from libc.string cimport memcpy

from segfast._core.memory cimport allocate, free
from segfast._exact.predicates.walls cimport side_of
from segfast._exact.shapes cimport Point, end_of, same, start_of

cdef enum:
    LEAF = 12       # walls, which are not worth parting
    JURY = 48       # walls on which a line is tried
    NOMINEES = 5    # walls, each of which suggests three lines
    COPIES = 16     # listings for each wall at most, which keeps memory linear
    DEEPEST = 60    # nodes on a path, which keeps the stack small
    SIDE_WORK = 16

cdef enum:  # bits, for where a segment's ends are
    LEFT = 1
    RIGHT = 2
    BOTH = LEFT | RIGHT
    ON = 4

cdef struct Fork:  # its left child is the next node
    Wall line
    Py_ssize_t right  # the other child, or 0 for a leaf
    Py_ssize_t start  # a leaf's walls are listed[start:stop]
    Py_ssize_t stop


cdef int end_beside(const Wall *line, Point p) except -1 nogil:
    cdef Point a = start_of(line), b = end_of(line)
    cdef int side = 0 if same(2, p, a) | same(2, p, b) else side_of(a, b, p)
    return ON if side == 0 else LEFT if side > 0 else RIGHT


cdef inline int sides_of(const Wall *line, const Wall *w, bint joints) except -1 nogil:
    """Two walls that reach a line from opposite sides can share only an end. So a wall that ends
    on the line belongs to one side, unless `joints` are sought."""
    cdef int ends = end_beside(line, start_of(w)) | end_beside(line, end_of(w))
    return BOTH if ends == ON or (joints and ends & ON) else ends & BOTH


cdef inline Py_ssize_t drawn(Py_ssize_t turn, Py_ssize_t count) noexcept nogil:
    """Numbers below `count`, spread by the golden ratio so as to follow no pattern of the input."""
    return <Py_ssize_t>(((turn + 1) * 2654435769ULL & 0xFFFFFFFFULL) * count >> 32)


cdef int choose_line(
    const Wall *walls, const int *members, int n, Wall *best, Watch *watch
) except -1 nogil:
    """The line that leaves the fewest pairs on its two sides. False if none parts the walls."""
    cdef int jury = min(n, <int>JURY), fewest = 2 * jury * jury, trial, i, sides, left, right
    cdef const Wall *w
    cdef Wall line
    for trial in range(3 * NOMINEES):
        w = walls + members[drawn(JURY + trial // 3, n)]
        line = w[0]
        if trial % 3:
            line = Wall(w.ax, 0.0, w.ax, 1.0) if trial % 3 == 1 else Wall(0.0, w.by, 1.0, w.by)
        left = right = 0
        for i in range(jury):
            sides = sides_of(&line, walls + members[i if n == jury else drawn(i, n)], False)
            left, right = left + (sides != RIGHT), right + (sides != LEFT)
        tick(watch, 4 * SIDE_WORK * jury)
        if max(left, right) < jury and left * left + right * right < fewest:
            best[0], fewest = line, left * left + right * right
            if 5 * fewest < 3 * jury * jury:  # halves would leave 1/2 of the pairs
                break
    return fewest < 2 * jury * jury


cdef int grow(
    Partition *tree, const Wall *walls, const int *members, int n, double copies, int depth,
    Watch *watch,
) except -1 nogil:
    """Add a node for some walls, under which each may be listed `copies` times on average."""
    cdef Py_ssize_t node = tree.forks.count
    cdef int i, sides, left = 0, right = 0
    cdef int *parts = NULL
    cdef Fork fork = Fork(Wall(0.0, 0.0, 0.0, 0.0), 0, tree.listed.count, tree.listed.count + n)
    reserve(&tree.forks, 1, sizeof(Fork))
    tree.forks.count += 1
    try:
        if n > LEAF and depth < DEEPEST and choose_line(walls, members, n, &fork.line, watch):
            parts = <int *>allocate(2 * sizeof(int) * n)
            for i in range(n):
                sides = sides_of(&fork.line, walls + members[i], False)
                parts[left] = parts[n + right] = members[i]
                left, right = left + (sides != RIGHT), right + (sides != LEFT)
                tick(watch, 4 * SIDE_WORK)
            copies *= <double>n / (left + right)
        if parts != NULL and copies >= 1:
            grow(tree, walls, parts, left, copies, depth + 1, watch)
            fork.right = tree.forks.count
            grow(tree, walls, parts + n, right, copies, depth + 1, watch)
        else:
            add_walls(&tree.listed, members, n)
    finally:
        free(parts)
    (<Fork *>tree.forks.data)[node] = fork
    return 0


cdef int add_walls(Buffer *found, const int *walls, Py_ssize_t n) except -1 nogil:
    reserve(found, n + 1, sizeof(int))
    memcpy(<int *>found.data + found.count, walls, n * sizeof(int))
    found.count += n
    return 0


cdef int descend(
    const Partition *tree, Py_ssize_t node, Wall w, bint is_box, bint joints, Buffer *found,
    Watch *watch,
) except -1 nogil:
    """Add the walls that may meet a segment, or the box that has it as a diagonal, to a buffer of
    ints, some more than once."""
    cdef const Fork *fork = <Fork *>tree.forks.data + node
    cdef int sides
    while fork.right:
        # A box has corners on both sides of a line if its diagonal that leans the other way has.
        if is_box and (((w.ax < w.bx) == (w.ay < w.by))
                       == ((fork.line.ax < fork.line.bx) == (fork.line.ay < fork.line.by))):
            w.ay, w.by = w.by, w.ay
        sides = sides_of(&fork.line, &w, joints)
        if sides == BOTH:
            descend(tree, node + 1, w, is_box, joints, found, watch)
        node = node + 1 if sides == LEFT else fork.right
        fork = <Fork *>tree.forks.data + node
        tick(watch, SIDE_WORK)
    return add_walls(found, <int *>tree.listed.data + fork.start, fork.stop - fork.start)

"""Building and walking the BSP tree of bsp.pxd."""

from segfast._core.buffer cimport extend, push
from segfast._core.interrupts cimport lone_watch, tick
from segfast._core.memory cimport allocate, free
from segfast._exact.predicates.walls cimport side_of
from segfast._exact.shapes cimport Point, end_of, same, start_of

cdef enum:
    LEAF = 12         # so few walls are not worth dividing
    SAMPLE_SIZE = 48  # walls on which a line is scored
    TRIAL_WALLS = 5   # walls that lines are taken from, three from each
    COPIES = 16       # listings for each wall, at most and on average, which keeps memory linear
    MOST_DEPTH = 60   # which keeps the stack small
    SIDE_WORK = 16

cdef enum:  # bits, for where a segment's ends are against a line
    LEFT = 1
    RIGHT = 2
    BOTH = LEFT | RIGHT
    ON = 4

cdef struct Node:     # its left child is the next node
    Wall line
    Py_ssize_t right  # the other child, or 0 for a leaf
    Py_ssize_t start  # a leaf's walls are listed[start:start + count]
    Py_ssize_t count


cdef int side_bit(const Wall *line, Point p) except -1 nogil:
    cdef Point a = start_of(line), b = end_of(line)
    cdef int side = 0 if same(2, p, a) | same(2, p, b) else side_of(a, b, p)
    return ON if side == 0 else LEFT if side > 0 else RIGHT


cdef inline int sides_of(const Wall *line, const Wall *w, bint joints) except -1 nogil:
    """LEFT, RIGHT or BOTH: the children that a wall belongs to.

    Two walls that reach a line from opposite sides can share only an end. So a wall that ends on
    the line belongs to one side, unless `joints` are sought.
    """
    cdef int ends = side_bit(line, start_of(w)) | side_bit(line, end_of(w))
    return BOTH if ends == ON or (joints and ends & ON) else ends & BOTH


cdef int choose_line(
    const Wall *walls, const int *members, int n, Wall *best, Watch *watch
) except -1 nogil:
    """Of a few lines, the one that leaves the fewest pairs of sampled walls on the same side.

    False if none divides them.
    """
    cdef int size = min(n, <int>SAMPLE_SIZE), fewest = 2 * size * size, trial, i, sides, left, right
    cdef const Wall *w
    cdef Wall line
    for trial in range(3 * TRIAL_WALLS):
        w = walls + members[sample(SAMPLE_SIZE + trial // 3, n)]
        line = w[0]
        if trial % 3:  # upright through its start, or level through its end
            line = Wall(w.ax, 0.0, w.ax, 1.0) if trial % 3 == 1 else Wall(0.0, w.by, 1.0, w.by)
        left = right = 0
        for i in range(size):
            sides = sides_of(&line, walls + members[i if n == size else sample(i, n)], False)
            left, right = left + (sides != RIGHT), right + (sides != LEFT)
        tick(watch, 4 * SIDE_WORK * size)
        if max(left, right) < size and left * left + right * right < fewest:
            best[0], fewest = line, left * left + right * right
            if 5 * fewest < 3 * size * size:  # good enough: even halves would leave 1/2 of them
                break
    return fewest < 2 * size * size


cdef int add_subtree(
    Bsp *bsp, const Wall *walls, const int *members, int n, double copies, int depth, Watch *watch
) except -1 nogil:
    """Add the nodes for some walls, each of which may be listed `copies` times on average."""
    cdef Py_ssize_t place = bsp.nodes.count
    cdef int i, sides, left = 0, right = 0
    cdef int *parts = NULL  # the left child's walls from 0, and the right one's from n
    cdef Node node = Node(Wall(0.0, 0.0, 0.0, 0.0), 0, bsp.listed.count, n)
    push(&bsp.nodes, sizeof(Node))
    try:
        if n > LEAF and depth < MOST_DEPTH and choose_line(walls, members, n, &node.line, watch):
            parts = <int *>allocate(2 * sizeof(int) * n)
            for i in range(n):
                sides = sides_of(&node.line, walls + members[i], False)
                parts[left] = parts[n + right] = members[i]
                left, right = left + (sides != RIGHT), right + (sides != LEFT)
                tick(watch, 4 * SIDE_WORK)
            copies *= <double>n / (left + right)
        if parts != NULL and copies >= 1:
            add_subtree(bsp, walls, parts, left, copies, depth + 1, watch)
            node.right = bsp.nodes.count
            add_subtree(bsp, walls, parts + n, right, copies, depth + 1, watch)
        else:
            extend(&bsp.listed, members, n, sizeof(int))
    finally:
        free(parts)
    (<Node *>bsp.nodes.data)[place] = node
    return 0


cdef int build_bsp(Bsp *bsp, const Wall *walls, int count) except -1 nogil:
    cdef Watch watch = lone_watch()
    cdef int *members = <int *>allocate((count + 1) * sizeof(int))
    cdef int wall
    try:
        for wall in range(count):
            members[wall] = wall
        add_subtree(bsp, walls, members, count, <int>COPIES, 0, &watch)
    finally:
        free(members)
    return 0


cdef int offer_from_bsp(
    const Bsp *bsp, Py_ssize_t node, Wall w, bint is_box, bint joints, Buffer *found, Watch *watch
) except -1 nogil:
    cdef const Node *nodes = <Node *>bsp.nodes.data
    cdef const Wall *line
    cdef int sides
    while nodes[node].right:
        line = &nodes[node].line
        # A box has corners on both sides of a line if its diagonal that leans the other way has.
        if is_box and (((w.ax < w.bx) == (w.ay < w.by))
                       == ((line.ax < line.bx) == (line.ay < line.by))):
            w.ay, w.by = w.by, w.ay
        sides = sides_of(line, &w, joints)
        if sides == BOTH:
            offer_from_bsp(bsp, node + 1, w, is_box, joints, found, watch)
        node = node + 1 if sides == LEFT else nodes[node].right
        tick(watch, SIDE_WORK)
    return extend(found, <int *>bsp.listed.data + nodes[node].start, nodes[node].count, sizeof(int))

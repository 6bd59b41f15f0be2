"""Building the grids that cells.pxd describes, in time and memory linear in the number of walls.

Each grid takes these steps, in `add_grid`:

1. Choose its box and its cells (fit.pxd).
2. Rasterise the walls into *listings*, each a cell and a wall, and group those by cell.
3. Give each crowded cell a finer grid, by the same steps. All finer grids share one allowance.
4. Deal each cell's walls into packets, and round them to float32.
5. Measure each cell's distance to the nearest full one (clearance.pxd).
"""

cimport cython
from cpython.buffer cimport PyBUF_SIMPLE, PyBuffer_Release, PyObject_GetBuffer
from libc.stdint cimport uint8_t
from libc.string cimport memcpy, memset

from segfast._core.buckets cimport count_item, lay_out_buckets, new_buckets, next_place
from segfast._core.buffer cimport empty, push, release, reserve
from segfast._core.interrupts cimport Watch, lone_watch, tick
from segfast._core.machine cimport INFINITY, NAN, prefetch, rarely
from segfast._core.memory cimport allocate, free
from segfast._core.raster cimport rasterise
from segfast._exact.screens.packets cimport PACKET, Packet, margin_for, put_wall
from segfast._exact.shapes cimport SEGMENT, end_of, start_of
from segfast._grid.cells cimport (
    MARGIN, PAD, Box, box_of, cell_count, least, most, packet_count, place, region,
)
from segfast._grid.clearance cimport measure_clearance
from segfast._grid.fit cimport fit_box, fit_cells
from segfast._grid.track cimport Track, lay_any_track, stop_of

from segfast._core.machine import guarded

cdef enum:
    CROWD = 8 * PACKET  # a cell with more walls than this may get a grid of its own
    FEWEST_CELLS = 8    # for that grid to be worth having
    ROOT_SPREAD = 6     # extra listings for each wall, from crossing cell boundaries
    FINE_SPREAD = 2     # the same in a finer grid, which long walls would only multiply into
    ALLOWANCE = 12      # listings for each wall, over all the finer grids
    MAX_DEPTH = 24
    MAX_WALLS = 1 << 26  # so that listings can be counted in 31 bits
    LISTING_WORK = 8    # for `tick`

cdef struct Listing:
    int cell
    int wall

cdef struct Lister:  # the context in which one wall is rasterised
    Buffer *listings
    int width  # of the grid, in cells
    int wall

cdef struct Builder:
    const Wall *walls
    Buffer *grids
    Buffer listings       # of the grid that was last filled
    Py_ssize_t allowance  # what is left of it
    Watch watch

cdef struct Lists:  # cell c has the walls refs[starts[c]:starts[c + 1]], before they are packed
    int *starts
    int *refs


cdef inline int in_cells(const Grid *g, const Wall *w, Wall *ends) except -1 nogil:
    """Find the part of a wall that is in a grid, in cells. False if there is none."""
    ends[0] = Wall(place(g, 0, w.ax), place(g, 1, w.ay), place(g, 0, w.bx), place(g, 1, w.by))
    cdef Box b = box_of(ends)
    cdef double beyond = most(b.hi[0] - g.size[0], b.hi[1] - g.size[1])
    if rarely(least(least(b.lo[0], b.lo[1]), -beyond) < MARGIN / 2):
        return clip(g, w, ends)
    return True


cdef int clip(const Grid *g, const Wall *w, Wall *ends) except -1 nogil:
    """The same, for a wall that reaches beyond the grid."""
    cdef Track t
    lay_any_track(g, start_of(w), end_of(w), SEGMENT, &t)
    cdef double stop = stop_of(&t, 1.0)
    ends[0] = Wall(t.x + t.at * t.dx, t.y + t.at * t.dy, t.x + stop * t.dx, t.y + stop * t.dy)
    return t.at <= stop


cdef inline int list_wall(Buffer *out, const Grid *g, const Wall *w, int wall) except -1 nogil:
    """Add a listing for each cell that the wall comes within PAD of."""
    cdef Wall ends
    if not in_cells(g, w, &ends):
        return 0
    # The margin keeps all of these inside the grid.
    cdef Box b = box_of(&ends)
    cdef int x0 = <int>(b.lo[0] - PAD), wide = <int>(b.hi[0] + PAD) - x0
    cdef int y0 = <int>(b.lo[1] - PAD), tall = <int>(b.hi[1] + PAD) - y0
    if (wide | tall) > 1:
        return list_long_wall(Lister(out, g.size[0], wall), ends)
    # Most walls lie within two cells by two, and get all the cells of their box. To avoid a branch,
    # four listings are written in such an order that the wanted ones come first.
    reserve(out, 4, sizeof(Listing))
    cdef Listing *listings = <Listing *>out.data + out.count
    cdef int cell = y0 * g.size[0] + x0
    listings[0], listings[1] = Listing(cell, wall), Listing(cell + 1, wall)
    listings[1 + wide] = Listing(cell + g.size[0], wall)
    listings[2 + wide] = Listing(cell + g.size[0] + 1, wall)
    out.count += (1 + wide) * (1 + tall)
    return 0


cdef inline int list_span(int row, int first, int last, void *context) except -1 nogil:
    cdef Lister *lister = <Lister *>context
    cdef int cell
    for cell in range(row * lister.width + first, row * lister.width + last + 1):
        (<Listing *>push(lister.listings, sizeof(Listing)))[0] = Listing(cell, lister.wall)
    return 0


cdef int list_long_wall(Lister lister, Wall w) except -1 nogil:
    return rasterise(w.ax, w.ay, w.bx, w.by, PAD, list_span, &lister)


cdef int fill(Builder *b, const Grid *g, const int *members, int n, Lists *lists) except -1 nogil:
    """List the walls, and group the listings by cell with a counting sort."""
    cdef Py_ssize_t cells = cell_count(g), i, before
    cdef Grid own = g[0]  # a copy, which the compiler can keep in registers
    b.listings.count = 0
    reserve(&b.listings, 2 * <Py_ssize_t>n, sizeof(Listing))
    for i in range(n):
        before = b.listings.count
        list_wall(&b.listings, &own, &b.walls[members[i]], members[i])
        tick(&b.watch, LISTING_WORK * (1 + b.listings.count - before))
    cdef const Listing *listings = <Listing *>b.listings.data
    cdef Py_ssize_t count = b.listings.count
    lists.starts = new_buckets(cells)
    lists.refs = <int *>allocate((count + PACKET) * sizeof(int))
    cdef Lists grouped = lists[0]
    memset(grouped.refs + count, 0, PACKET * sizeof(int))  # `deal_refs` reads whole packets
    for i in range(count):
        count_item(grouped.starts, listings[i].cell)
    tick(&b.watch, LISTING_WORK * count)
    lay_out_buckets(grouped.starts, cells)
    for i in range(count):
        grouped.refs[next_place(grouped.starts, listings[i].cell)] = listings[i].wall
    return tick(&b.watch, LISTING_WORK * count)


cdef int refine(Builder *b, Grid *g, Lists lists, int depth) except -1 nogil:
    """Give crowded cells finer grids. Such a cell's first ref becomes ~k, for grid number k."""
    cdef Py_ssize_t cell
    cdef int count, finer, x, y
    cdef Box limit
    for cell in range(cell_count(g) if depth < MAX_DEPTH else 0):
        count = lists.starts[cell + 1] - lists.starts[cell]
        if rarely(count > CROWD) and b.allowance > 0:
            x, y = <int>(cell % g.size[0]), <int>(cell // g.size[0])
            limit = region(g, x, x, y, y)
            finer = add_grid(b, lists.refs + lists.starts[cell], count, &limit, depth + 1)
            if finer:
                lists.refs[lists.starts[cell]], g.nests = ~finer, True
    return 0


cdef inline int lanes_of(Lists lists, Py_ssize_t cell) noexcept nogil:
    """How many lanes of packets a cell fills: one for each wall, or one for its finer grid."""
    cdef int count = lists.starts[cell + 1] - lists.starts[cell]
    return 1 if rarely(count > CROWD) and lists.refs[lists.starts[cell]] < 0 else count


cdef int deal_refs(Builder *b, Grid *g, Lists lists) except -1 nogil:
    """Give each cell its packets, and each lane its ref."""
    cdef Py_ssize_t cell, cells = cell_count(g), packet
    cdef int count, lane
    cdef const int *listed
    cdef int *starts = <int *>allocate((cells + 1) * sizeof(int))
    g.starts, starts[0] = starts, 0
    for cell in range(cells):
        starts[cell + 1] = starts[cell] + (lanes_of(lists, cell) + PACKET - 1) // PACKET
    g.refs = <int *>allocate((starts[cells] + 1) * PACKET * sizeof(int))
    cdef int *refs = g.refs
    for cell in range(cells):
        listed, count = lists.refs + lists.starts[cell], lanes_of(lists, cell)
        packet = starts[cell]
        while True:  # to save a branch, an empty cell writes a packet too; the next overwrites it
            for lane in range(PACKET):
                refs[PACKET * packet + lane] = listed[lane] | -(lane >= count)  # or NO_WALL
            packet, listed, count = packet + 1, listed + PACKET, count - PACKET
            if count <= 0:
                break
    return tick(&b.watch, LISTING_WORK * cells)


cdef int pack(Builder *b, Grid *g) except -1 nogil:
    """Round the wall of each lane into its packet."""
    cdef Py_ssize_t packet, packets = packet_count(g)
    cdef Wall nothing = Wall(NAN, NAN, NAN, NAN), ends
    cdef const Wall *wall
    cdef int lane, ref
    g.memory = allocate((packets + 1) * sizeof(Packet))
    g.packets = <Packet *>(<char *>g.memory + -<size_t>g.memory % sizeof(Packet))
    cdef Grid own = g[0]
    for packet in range(packets):
        for lane in range(PACKET):
            prefetch(b.walls + own.refs[PACKET * min(packet + 8, packets) + lane])
            ref = own.refs[PACKET * packet + lane]
            wall = b.walls + ref if ref >= 0 else &nothing
            in_cells(&own, wall, &ends)
            put_wall(own.packets + packet, lane, ends)
        tick(&b.watch, LISTING_WORK * PACKET)
    return 0


cdef int add_grid(Builder *b, int *members, int n, const Box *limit, int depth) except -1 nogil:
    """Build a grid over part of the plane and return its number, or 0 if it would not pay."""
    cdef Grid g
    cdef Lists lists = Lists(NULL, NULL)
    memset(&g, 0, sizeof(Grid))
    fit_box(&g, b.walls, members, n, limit)
    fit_cells(&g, b.walls, members + g.stray_count, n - g.stray_count,
              FINE_SPREAD if depth else ROOT_SPREAD)
    tick(&b.watch, LISTING_WORK * n)
    if depth and (cell_count(&g) < FEWEST_CELLS or most(g.box.hi[0] - g.box.lo[0],
                                                        g.box.hi[1] - g.box.lo[1]) < 1e-270):
        return 0
    cdef int number = <int>b.grids.count
    push(b.grids, sizeof(Grid))  # filled in last, since finer grids may move the buffer
    try:
        g.margin = margin_for(max(g.size[0], g.size[1]))
        g.strays = <int *>allocate((g.stray_count + 1) * sizeof(int))
        memcpy(g.strays, members, g.stray_count * sizeof(int))
        fill(b, &g, members + g.stray_count, n - g.stray_count, &lists)
        if depth:
            b.allowance -= b.listings.count + cell_count(&g) + PACKET
        refine(b, &g, lists, depth)
        deal_refs(b, &g, lists)
        pack(b, &g)
        g.clearance = <uint8_t *>allocate(cell_count(&g))
        measure_clearance(&g)
    finally:
        (<Grid *>b.grids.data)[number] = g  # the Structure frees it, even if it is unfinished
        free(lists.starts)
        free(lists.refs)
    return number


@cython.final
cdef class Structure:
    """Some walls and the grids over them, of which the first is the root. See `build_grids`."""

    def __dealloc__(self):
        cdef Py_ssize_t k
        cdef Grid *g
        for k in range(self.grids.count):
            g = <Grid *>self.grids.data + k
            free(g.strays)
            free(g.starts)
            free(g.clearance)
            free(g.refs)
            free(g.memory)
        release(&self.grids)
        PyBuffer_Release(&self.view)

    def __sizeof__(self):
        cdef Py_ssize_t k, total = self.grids.capacity * sizeof(Grid)
        cdef Grid *g
        for k in range(self.grids.count):
            g = <Grid *>self.grids.data + k
            total += cell_count(g) * (sizeof(int) + 1)
            total += (packet_count(g) + 1) * (sizeof(Packet) + PACKET * sizeof(int))
        return total


@guarded
def build_grids(segments):
    """The Structure of a contiguous (n, 2, 2) array of finite doubles, which must never change."""
    if len(segments) > MAX_WALLS:
        raise ValueError(f"segments has {len(segments)} rows; an index holds {MAX_WALLS}")
    cdef Structure s = Structure()
    PyObject_GetBuffer(segments, &s.view, PyBUF_SIMPLE)
    s.walls, s.count = <const Wall *>s.view.buf, <int>len(segments)
    cdef Builder b = Builder(s.walls, &s.grids, empty(), ALLOWANCE * len(segments), lone_watch())
    cdef Box everywhere = Box([-INFINITY, -INFINITY], [INFINITY, INFINITY])
    cdef int *members = <int *>allocate((s.count + 1) * sizeof(int))
    cdef int i
    try:
        with nogil:
            for i in range(s.count):
                members[i] = i
            add_grid(&b, members, s.count, &everywhere, 0)
    finally:
        release(&b.listings)
        free(members)
    return s

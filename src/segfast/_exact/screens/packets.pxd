# Eight walls at a time in float32. These screens only ever let too many through.
#
# Coordinates are a grid's cells, from 0 to at most L. Write u for 2**-24, the most that rounding to
# float32 changes a number. The caller promises that a wall's ends, and the line or point asked
# about, were within 2**-17 = 128 u of the truth before they were rounded.

from libc.math cimport fabs

from segfast._core.lanes cimport (
    Floats, at_most, least8, load, magnitude, minus, most8, over, plus, splat, times, times_minus,
    times_plus,
)
from segfast._exact.shapes cimport Wall

cdef enum:
    PACKET = 8  # walls

# A packet holds eight walls as a structure of arrays, so that one vector load reads one field of
# them all. A lane without a wall holds NaN, which passes no screen. It is 128 bytes: 2 cache lines.
#
#             lane  0   1   2   3   4   5   6   7
#     x           | . | . | . | . | . |NaN|NaN|NaN|                       half
#     y           | . | . | . | . | . |NaN|NaN|NaN|       a <------- + -------> b
#     half_x      | . | . | . | . | . |NaN|NaN|NaN|                (x, y)
#     half_y      | . | . | . | . | . |NaN|NaN|NaN|
cdef struct Packet:
    float[PACKET] x       # the middle of each wall
    float[PACKET] y
    float[PACKET] half_x  # from there to an end
    float[PACKET] half_y

cdef struct Section:  # the part of a line that is being searched along
    float x       # its middle
    float y
    float dx      # its direction; the larger of these is 1 or -1
    float dy
    float half    # its ends are this many directions from its middle: about 1/2 at most, in a walk

cdef struct Viewpoint:  # for distances, in a unit that makes the grid's longer side 1
    float x       # in cells
    float y
    float width   # of a cell
    float height


cdef inline void put_wall(Packet *packet, int lane, Wall w) noexcept nogil:
    packet.x[lane], packet.half_x[lane] = <float>(0.5 * (w.ax + w.bx)), <float>(0.5 * (w.bx - w.ax))
    packet.y[lane], packet.half_y[lane] = <float>(0.5 * (w.ay + w.by)), <float>(0.5 * (w.by - w.ay))


cdef inline float margin_for(int cells) noexcept nogil:
    """The margin of `may_meet` and `may_overlap`, where L is `cells`.

    Rounding moves a point of a wall by at most 1.5 u L along each axis, and a point of a section
    by u L + 2 u. So if the true ones meet, these have points within e = 2.5 u L + 260 u.
    """
    return <float>((cells + 40) * 2.0 ** -20)  # 16 u L + 640 u


cdef inline Floats cross(Floats ax, Floats ay, Floats bx, Floats by) noexcept nogil:
    return magnitude(times_minus(ax, by, times(ay, bx)))


cdef inline unsigned may_meet(
    const Packet *walls, const Section *line, float margin
) noexcept nogil:
    """A bit for each wall, unless its line or the section's surely separates the two.

    Let w run between their middles, d be the direction and H a wall's half. If they meet, then
    w = a d + b H + v for some |a| <= half and |b| <= 1, and a v within e on each axis. So

        |w x d| <= |d x H| + 2 e    and    |w x H| <= half |d x H| + e (|Hx| + |Hy|).

    Computing the first adds at most 9 u L, and the second 4 u L (|Hx| + |Hy|), so the margin covers
    both. H is zero or above 2**-58, since the ends are doubles above 2**-5: nothing underflows that
    the margin does not dwarf.
    """
    cdef Floats wx = minus(load(walls.x), splat(line.x)), wy = minus(load(walls.y), splat(line.y))
    cdef Floats hx = load(walls.half_x), hy = load(walls.half_y)
    cdef Floats dx = splat(line.dx), dy = splat(line.dy), slack = splat(margin)
    cdef Floats spread = cross(dx, dy, hx, hy), size = plus(magnitude(hx), magnitude(hy))
    cdef Floats past_line = minus(cross(wx, wy, dx, dy), plus(spread, slack))
    cdef Floats past_wall = minus(cross(wx, wy, hx, hy),
                                  times_plus(spread, splat(line.half), times(size, slack)))
    return at_most(most8(past_line, past_wall), splat(0))


cdef inline double near_margin(float margin, double growth) noexcept nogil:
    """What to add to each growth of `may_come_near`, given their sum and the grid's margin.

    Its section may stick out of the grid by the growths, so let M be L plus both. Rounding moves
    the section and a wall by 8 u M + 260 u between them, and computing any of the four tests adds
    less than 48 u M, measured as growth. This is 64 u (M + 40).
    """
    return 4 * margin + growth * 2.0 ** -18


cdef inline unsigned may_come_near(
    const Packet *walls, const Section *line, float grow_x, float grow_y
) noexcept nogil:
    """`may_meet` for a section of any length, grown by this much along each axis."""
    cdef Floats wx = minus(load(walls.x), splat(line.x)), wy = minus(load(walls.y), splat(line.y))
    cdef Floats hx = load(walls.half_x), hy = load(walls.half_y)
    cdef Floats dx = splat(line.dx), dy = splat(line.dy), spread = cross(dx, dy, hx, hy)
    cdef float run = <float>fabs(line.dx), rise = <float>fabs(line.dy)
    cdef Floats past_line = minus(cross(wx, wy, dx, dy),
                                  plus(spread, splat(grow_x * rise + grow_y * run)))
    cdef Floats past_wall = minus(cross(wx, wy, hx, hy), times_plus(
        spread, splat(line.half),
        times_plus(magnitude(hx), splat(grow_y), times(magnitude(hy), splat(grow_x)))))
    cdef Floats past_x = minus(magnitude(wx), plus(magnitude(hx), splat(line.half * run + grow_x)))
    cdef Floats past_y = minus(magnitude(wy),
                               plus(magnitude(hy), splat(line.half * rise + grow_y)))
    return at_most(most8(most8(past_line, past_wall), most8(past_x, past_y)), splat(0))


cdef inline unsigned may_overlap(const Packet *walls, Wall diagonal, float margin) noexcept nogil:
    """A bit for each wall, unless its bounds surely miss the box with this rising diagonal."""
    cdef Floats wx = minus(load(walls.x), splat(<float>(0.5 * (diagonal.ax + diagonal.bx))))
    cdef Floats wy = minus(load(walls.y), splat(<float>(0.5 * (diagonal.ay + diagonal.by))))
    return (at_most(minus(magnitude(wx), magnitude(load(walls.half_x))),
                    splat(<float>(0.5 * (diagonal.bx - diagonal.ax) + margin)))
            & at_most(minus(magnitude(wy), magnitude(load(walls.half_y))),
                      splat(<float>(0.5 * (diagonal.by - diagonal.ay) + margin))))


cdef inline Floats squared_distances(const Packet *walls, Viewpoint p) noexcept nogil:
    cdef Floats wx = times(minus(splat(p.x), load(walls.x)), splat(p.width))
    cdef Floats wy = times(minus(splat(p.y), load(walls.y)), splat(p.height))
    cdef Floats hx = times(load(walls.half_x), splat(p.width))
    cdef Floats hy = times(load(walls.half_y), splat(p.height))
    cdef Floats t = over(times_plus(wx, hx, times(wy, hy)), times_plus(hx, hx, times(hy, hy)))
    t = least8(most8(t, splat(-1)), splat(1))  # a wall without length gives NaN, and then -1
    wx, wy = times_minus(t, hx, wx), times_minus(t, hy, wy)
    return times_plus(wx, wx, times(wy, wy))


cdef inline double distance_margin(Viewpoint p) noexcept nogil:
    """How far the root of `squared_distances` may exceed the true distance.

    The wall and the point are each within 128 u cells. Every other error is a rounding of an offset
    or of H, whose parts are at most |p| + 1 in this unit. Counting those that move the foot along
    the wall, there are fewer than 32. An H so short that its square underflows is below them all.
    """
    cdef double size = fabs(<double>p.x * p.width) + fabs(<double>p.y * p.height) + 1
    return size * 2.0 ** -19 + (p.width + p.height) * 2.0 ** -16

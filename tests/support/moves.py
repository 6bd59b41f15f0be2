"""Moving circles without an index, in rational arithmetic; and the workloads that move them."""

import random
from fractions import Fraction
from math import inf

import numpy as np

import segfast
from segfast import batch

from support import oracle, scenes
from support.brute import ALL, Brute, unit
from support.families import nudge
from support.oracle import Shape, cross, dot, exact, rational, rounded_root, signum, sub

FARTHEST = 1e304


def gap2(one, two):
    """The squared distance of two shapes."""
    if oracle.contact(one, two)[0] > 0:
        return 0
    return min(
        oracle.squared_distance(p, other.at(other.nearest(p)))
        for shape, other in ((one, two), (two, one))
        for p in map(shape.at, shape.ends)
    )


def blocking_time(path, wall, radius):
    """(offset, square) for t = offset - sqrt(square), or None."""
    away = sub(path.origin, wall.at(wall.nearest(path.origin)))
    if dot(away, away) <= radius**2:
        return (0, 0) if dot(away, path.step) < 0 else None
    inside = oracle.in_capsule(path, wall.at(0), wall.at(1), radius)
    if inside and gap2(Shape(path.origin, path.step, 0, inf), wall) < radius**2:
        return inside[0]
    return None


def contact_of(path, wall, radius, offset, square):
    """u, the point on the wall, and the normal."""

    def at_t(f):
        """Round what is affine in t."""
        rate = f(1) - f(0)
        return rounded_root(Fraction(rate**2 * square), f(offset), -signum(rate) or 1)

    def u(t):
        return wall.project(path.at(t))

    rate = u(1) - u(0)
    if oracle.surd_sign(u(offset), -rate, square) < 0 or not any(wall.step):
        end = 0
    elif oracle.surd_sign(u(offset) - 1, -rate, square) > 0:
        end = 1
    else:
        (x, y), side = wall.step, signum(cross(wall.step, sub(path.origin, wall.origin)))
        point = tuple(at_t(lambda t, k=k: wall.at(u(t))[k]) for k in (0, 1))
        return at_t(u), point, unit((-y * side, x * side))
    away = sub(path.origin, wall.at(end))
    if offset or square:
        away = [at_t(lambda t, k=k: Fraction(away[k] + t * path.step[k]) / radius) for k in (0, 1)]
    return float(end), oracle.rounded_point(wall.at(end)), unit(exact(away)[0])


class BruteMover(Brute):
    def near(self, a, b, radius, mask):
        """It sets aside only walls that are further than the radius, even after rounding."""
        return self.seen(batch.closest_approach(a, b, self.a, self.b).distance <= radius, mask)

    def has_passage(self, a, b, radius, mask=ALL):
        path, walls = Shape.through(a, b), self.near(a, b, radius, mask)
        return all(gap2(path, self.shape(i)) >= rational(radius) ** 2 for i in walls)

    def is_clear(self, p, radius, mask=ALL):
        if radius:
            return self.has_passage(p, p, radius, mask)
        return not self.query(p, p, mask)

    def sweep(self, center, motion, radius, mask=ALL):
        if not any(motion):
            return None
        path, found = Shape.cast(center, motion, 1), []
        enter = batch.raycast_capsule(center, motion, self.a, self.b, radius, max_t=1)[:, 0]
        for i in sorted(self.seen(enter >= 0, mask), key=enter.__getitem__):
            if found and enter[i] > found[0][0]:
                break
            if time := blocking_time(path, self.shape(i), rational(radius)):
                found.append((rounded_root(Fraction(time[1]), time[0], -1), i, time))
        if not found:
            return None
        t, i, time = min(found)
        return i, t, *contact_of(path, self.shape(i), rational(radius), *time)


def is_inside(p, walls):
    """By the even–odd rule, for a point on no wall."""
    (p,), inside = exact(p), False
    for a, b in (exact(*wall) for wall in walls.tolist()):
        if (a[1] > p[1]) != (b[1] > p[1]):
            inside ^= (cross(sub(b, a), sub(p, a)) > 0) == (b[1] > a[1])
    return inside


def steps(rng, walls, count):
    """(center, motion, radius), often with a radius that just touches a wall or just does not."""
    while count:
        center, end = scenes.span(rng, walls)
        motion = scenes.ray(rng, walls)[1] if rng.random() < 0.2 else sub(end, center)
        a, b = walls[rng.randrange(len(walls))].tolist()
        gap = rng.choice(
            [
                segfast.closest_approach(center, end, a, b).distance,
                segfast.closest_point(end, a, b).distance,
                float(batch.closest_point(center, walls[:, 0], walls[:, 1]).distance.min()),
                segfast.closest_point(a, b, b).distance / 8,
            ]
        )
        if 0 < gap <= FARTHEST:
            radius = nudge(gap, rng.choice([0, 0, 1, -1])) * rng.choice([1, 1, 1, 0.5, 2.0**-20])
            if radius and max(map(abs, (*center, *motion, radius))) <= FARTHEST:
                yield center, tuple(motion), radius
        count -= 1


def pinned():
    """A replay among walls in round numbers, and among the same walls turned and far away."""
    rng = random.Random(4)
    walls = np.array([int(rng.random() * 24) for _ in range(4 * 12)], float).reshape(-1, 2, 2)
    walls[::2, 1, 1] = walls[::2, 0, 1]
    walls = np.concatenate([walls, scenes.loop(np.array([(0.0, 0), (24, 0), (24, 24), (0, 24)]))])
    turned = np.stack([0.8 * walls[..., 0] - 0.6 * walls[..., 1], 0.6 * walls[..., 0]], axis=-1)
    turned[..., 1] += 0.8 * walls[..., 1]
    motions = np.array([int(rng.random() * 64) / 4 - 8 for _ in range(6 * 40 * 2)])
    motions = motions.reshape(6, 40, 2)
    radii = np.tile([0.5, 1.0, 0.3, 2.5], 10)
    places = [(each, np.resize(each[:12], (40, 2))) for each in (walls, turned + 1e7)]

    def replay():
        for each, start in places:
            index, slid, shot = segfast.SegmentIndex(each), start, start
            for motion in motions:
                yield index.sweep_many(slid, motion, radii)
                yield index.line_of_sight_many(slid, shot, radius=radii)
                moves = index.slide_many(slid, motion, radii), index.bounce_many(shot, motion)
                yield [*moves, index.bounce_many(slid, motion, radii)]
                slid, shot = (move.position for move in moves)

    return lambda: list(replay())


def stored_values():
    index = segfast.SegmentIndex([[(0, 0), (8, 0)]])
    return {
        "move": index.slide((1, 2), (3, -4), 1),
        "free move": index.bounce((1, 2), (3, 4)),
        "moves": index.slide_many((1, 2), [(3, -4), (3, 4)], 1),
    }

"""The faces between pieces, in rationals, by a method that segfast does not use.

Upright lines through all the vertices cut the plane into strips, and the pieces cut each strip into
cells. Cells that share an open stretch of a line are one face. No cycle is followed.
"""

from bisect import bisect_left, bisect_right
from fractions import Fraction
from itertools import pairwise

from support.validator import ends


def twice_area(sides):
    return sum(Fraction(a[0]) * Fraction(b[1]) - Fraction(a[1]) * Fraction(b[0]) for a, b in sides)


class Faces:
    """Strip k ends at xs[k], and its cell j is above j pieces. Rooms are numbered as they start."""

    def __init__(self, pieces):
        self.pieces = [[tuple(map(Fraction, p)) for p in piece] for piece in ends(pieces)]
        self.xs = sorted({x for piece in self.pieces for x, _ in piece})
        strips = [[] for _ in range(len(self.xs) + 1)]
        uprights = [[] for _ in self.xs]
        for i, ((ax, ay), (bx, by)) in enumerate(map(sorted, self.pieces)):
            first, last = bisect_left(self.xs, ax), bisect_left(self.xs, bx)
            if first == last:
                uprights[first].append((ay, by))
                continue
            ys = [ay + (x - ax) * (by - ay) / (bx - ax) for x in self.xs[first : last + 1]]
            for k, (enter, leave) in enumerate(pairwise(ys), first + 1):
                strips[k].append((enter, leave, i))
        self.strips = [sorted(strip) for strip in strips]
        self._leaders = {}
        for k, spans in enumerate(uprights):
            self._join_across(k, spans)
        self._numbers, self.areas = {self._leader((0, 0)): -1}, []
        for k, strip in enumerate(self.strips):
            for j, (low, high) in enumerate(pairwise(strip), 1):
                room = self._numbers.setdefault(self._leader((k, j)), len(self.areas))
                if room == len(self.areas):
                    self.areas.append(0)
                if room >= 0:
                    width = self.xs[k] - self.xs[k - 1]
                    self.areas[room] += (high[0] - low[0] + high[1] - low[1]) * width / 2

    def _heights(self, k, x):
        if x == self.xs[k - 1]:
            return [enter for enter, _, _ in self.strips[k]]
        if x == self.xs[k]:
            return [leave for _, leave, _ in self.strips[k]]
        t = (x - self.xs[k - 1]) / (self.xs[k] - self.xs[k - 1])
        return [enter + t * (leave - enter) for enter, leave, _ in self.strips[k]]

    def _join_across(self, k, uprights):
        before, after = (self._heights(strip, self.xs[k]) for strip in (k, k + 1))
        ys = sorted({*before, *after, *(y for span in uprights for y in span)})
        for low, high in pairwise([ys[0] - 1, *ys, ys[-1] + 1]):
            if not any(a <= low and high <= b for a, b in uprights):
                cells = (k, bisect_right(before, low)), (k + 1, bisect_right(after, low))
                first, second = sorted(map(self._leader, cells))
                self._leaders[second] = first

    def _leader(self, cell):
        while self._leaders.get(cell, cell) != cell:
            cell = self._leaders[cell]
        return cell

    def _room(self, k, j):
        return self._numbers[self._leader((k, j))]

    def _touching(self, k, x, y):
        heights = self._heights(k, x) if self.strips[k] else []
        return [
            self._room(k, j) for j in range(bisect_left(heights, y), bisect_right(heights, y) + 1)
        ]

    def locate(self, p):
        x, y = map(Fraction, p)
        strips = {bisect_left(self.xs, x), bisect_right(self.xs, x)}
        return min((r for k in strips for r in self._touching(k, x, y) if r >= 0), default=-1)

    def sides(self):
        """The rooms on the left and on the right of each piece."""
        found = []
        for i, ((ax, ay), (bx, by)) in enumerate(self.pieces):
            k = bisect_right(self.xs, min(ax, bx))
            if ax == bx:
                pair = [self._touching(strip, ax, (ay + by) / 2)[0] for strip in (k - 1, k)]
            else:
                j = [piece for _, _, piece in self.strips[k]].index(i)
                pair = [self._room(k, j + 1), self._room(k, j)]
            found.append(pair if (ax, ay) < (bx, by) else pair[::-1])
        return found

"""The benchmark's soak, briefly: no body passes a triangle, ends overlapping one, or sticks."""

import importlib

import numpy as np
import pytest

from segfast import MeshIndex

from support.manual import ROOT

PLACINGS = pytest.mark.parametrize("placing", ["as they are", "turned", "turned and moved to 1e7"])


@pytest.fixture
def soak(monkeypatch):
    monkeypatch.syspath_prepend(ROOT)
    return importlib.import_module("bench.mesh_soak")


def faults(soak, mesh, placing, frames=8, **options):
    counts = soak.soak(np.random.default_rng(0), mesh, placing, 200, frames, **options)
    assert counts.pop("steps") == 2 * 200 * frames
    return +counts


@PLACINGS
@pytest.mark.parametrize("name", ["cave", "blocks", "rubble"])
def test_closed_meshes(soak, name, placing):
    assert not faults(soak, soak.CLOSED[name](np.random.default_rng(0)), placing, closed=True)


@PLACINGS
def test_a_real_map(soak, placing):
    arena = importlib.import_module("bench.arena")
    if not arena.archive().is_file():
        pytest.skip("needs OpenArena's maps, in the folder that OPENARENA_DIR names")
    assert not faults(soak, arena.read(arena.archive(), "oa_dm5"), placing)


class Ghost(MeshIndex):
    def slide_many(self, *step, axis):
        return super().slide_many(*step, axis=axis, mask=0)


class Thin(MeshIndex):
    def slide_many(self, center, motion, radius, axis):
        return super().slide_many(center, motion, 0.999 * radius, axis=axis)


class Sticky(MeshIndex):
    def slide_many(self, center, motion, radius, axis):
        share = np.fmin(self.sweep_many(center, motion, radius, axis=axis).t, 1)[:, None]
        return super().slide_many(center, share * motion, radius, axis=axis)


@pytest.mark.parametrize(
    ("mover", "fault"), [(Ghost, "escaped"), (Thin, "inside"), (Sticky, "stuck")]
)
def test_the_soak_notices_a_faulty_mover(soak, monkeypatch, mover, fault):
    monkeypatch.setattr(soak, "MeshIndex", mover)
    monkeypatch.setattr(soak, "WAYPOINTS", [16])
    assert faults(soak, soak.CLOSED["cave"](np.random.default_rng(0)), "turned", 2)[fault] > 20

"""Quake 3 levels from OpenArena, the benchmark's real meshes."""

import os
import struct
import zipfile
from functools import cache
from pathlib import Path

import numpy as np

from .harness import Missing, Run

DEBIAN_FOLDER = "/usr/share/games/openarena/baseoa"
ARCHIVE, ARENA = "pak1-maps.pk3", "oasago2"
UNITS_PER_METRE = 32
VERTICES, CORNERS, FACES = 10, 11, 13  # places in the directory of lumps
POLYGON, MODEL = 1, 3  # the types of face that are stored as triangles


def archive() -> Path:
    return Path(os.environ.get("OPENARENA_DIR", DEBIAN_FOLDER), ARCHIVE)


def arena(run: Run, name: str = ARENA) -> tuple[np.ndarray, np.ndarray]:
    """The (n, 3) vertices in metres and the (m, 3) triangles. A quick run gets part of them."""
    vertices, triangles = read(archive(), name)
    used, corners = np.unique(triangles[: run.size(len(triangles))], return_inverse=True)
    return vertices[used], corners.reshape(-1, 3).astype(np.int32)


@cache
def read(path: Path, name: str) -> tuple[np.ndarray, np.ndarray]:
    """The map without equal vertices, and without repeated or collapsed triangles."""
    if not path.is_file():
        raise Missing(f"{ARCHIVE} not found (install openarena-081-maps, or set OPENARENA_DIR)")
    with zipfile.ZipFile(path) as files:
        data = files.read(f"maps/{name}.bsp")

    def lump(number: int, dtype: str, width: int) -> np.ndarray:
        start, size = struct.unpack_from("<ii", data, 8 + 8 * number)
        return np.frombuffer(data, dtype, size // 4, start).reshape(-1, width)

    points = lump(VERTICES, "<f4", 11)[:, :3].astype(float) / UNITS_PER_METRE + 0.0
    offsets = lump(CORNERS, "<i4", 1).ravel()
    corners = [
        first_vertex + offsets[start : start + count]
        for kind, first_vertex, _, start, count in lump(FACES, "<i4", 26)[:, 2:7]
        if kind in (POLYGON, MODEL)
    ]
    vertices, welded = np.unique(points, axis=0, return_inverse=True)
    triangles = welded.ravel()[np.concatenate(corners)].reshape(-1, 3)
    triangles = triangles[(triangles != np.roll(triangles, 1, axis=1)).all(axis=1)]
    _, firsts = np.unique(np.sort(triangles, axis=1), axis=0, return_index=True)
    return vertices, triangles[np.sort(firsts)]

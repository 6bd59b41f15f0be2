"""Made-up meshes, and the rays and points to ask about on any mesh."""

import numpy as np

Mesh = tuple[np.ndarray, np.ndarray]  # vertices and triangles
FAR = 1e9


def points_near(rng: np.random.Generator, mesh: Mesh, n: int) -> np.ndarray:
    """Centres of triangles, plus normal noise of 1."""
    vertices, triangles = mesh
    return vertices[rng.choice(triangles, n)].mean(axis=1) + rng.normal(size=(n, 3))


def directions(rng: np.random.Generator, n: int) -> np.ndarray:
    steps = rng.normal(size=(n, 3))
    return steps / np.linalg.norm(steps, axis=1, keepdims=True)


def edges_of(triangles: np.ndarray) -> np.ndarray:
    return np.unique(np.sort(triangles[:, [0, 1, 1, 2, 2, 0]].reshape(-1, 2), axis=1), axis=0)


def soup(corners: np.ndarray) -> Mesh:
    return corners.reshape(-1, 3), np.arange(3 * len(corners), dtype=np.int32).reshape(-1, 3)


def props(rng: np.random.Generator, n: int) -> np.ndarray:
    """The (n, 3, 3) corners of triangles about 1 wide, one to a unit of a yard 4 high."""
    side = (n / 4) ** 0.5
    return rng.uniform(0, (side, side, 4), (n, 1, 3)) + rng.uniform(-0.5, 0.5, (n, 3, 3))


def on_a_huge_floor(corners: np.ndarray) -> None:
    corners[0] = (-1e6, -1e6, 0), (1e6, -1e6, 0), (0, 1e6, 0)


def with_slivers(corners: np.ndarray) -> None:
    """One triangle in a hundred reaches to a place far across the yard."""
    corners[::100, 0] = corners[::100, 1][::-1]


def with_equal_triangles(corners: np.ndarray) -> None:
    corners[::20] = corners[0]


def with_a_stray_vertex(corners: np.ndarray) -> None:
    corners[len(corners) // 2, 0] = 1e30


def globe(rng: np.random.Generator, rings: int) -> Mesh:
    """A closed, bumpy ball about the origin, in numbers that float32 holds."""
    around = 2 * rings
    tilt, turn = np.meshgrid(
        np.linspace(0, np.pi, rings + 2)[1:-1], np.arange(around) * np.pi / rings, indexing="ij"
    )
    belt = np.stack([np.sin(tilt) * np.cos(turn), np.sin(tilt) * np.sin(turn), np.cos(tilt)], -1)
    vertices = np.vstack([belt.reshape(-1, 3), (0, 0, 1), (0, 0, -1)])
    vertices *= 1 + rng.uniform(-0.2, 0.2, (len(vertices), 1)) / rings

    count = rings * around
    grid = np.vstack([[count] * around, np.arange(count).reshape(rings, -1), [count + 1] * around])
    east = np.roll(grid, -1, axis=1)
    lower = np.stack([grid[:-2], grid[1:-1], east[1:-1]], axis=-1)
    upper = np.stack([grid[1:-1], east[2:], east[1:-1]], axis=-1)
    triangles = np.concatenate([lower, upper]).reshape(-1, 3).astype(np.int32)
    return vertices.astype(np.float32).astype(float), triangles

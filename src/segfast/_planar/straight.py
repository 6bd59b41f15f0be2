from segfast import batch
from segfast._input.arrays import Array, np
from segfast._planar.graph import number_ends


def straightened(boundary: Array) -> Array:
    """A boundary with its exactly straight runs merged. A vertex where rings touch stays."""
    vertex = number_ends(boundary)[1].reshape(-1, 2)
    leaving = np.zeros(len(boundary), np.int64)
    leaving[vertex[:, 0]] = np.arange(len(boundary))
    after = leaving[vertex[:, 1]]
    goes_on = np.bincount(vertex[:, 0])[vertex[:, 1]] == 1
    goes_on &= batch.orient(boundary[:, 0], boundary[:, 1], boundary[after, 1]) == 0
    last = np.where(goes_on, after, np.arange(len(boundary)))
    for _ in range(len(boundary).bit_length()):
        last = last[last]
    return np.delete(np.stack([boundary[:, 0], boundary[last, 1]], axis=1), after[goes_on], axis=0)

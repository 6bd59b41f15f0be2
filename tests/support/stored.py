"""The pickles that releases wrote. None is ever written again."""

import pickle
from pathlib import Path

import numpy as np

DATA = Path(__file__).parents[1] / "data"


class Unpickler(pickle.Unpickler):
    """NumPy 2 wrote most of them, and before 1.26.1 NumPy cannot read its own later arrays."""

    def find_class(self, module, name):
        if np.lib.NumpyVersion(np.__version__) < "1.26.1":
            module = module.replace("numpy._core", "numpy.core")
        return super().find_class(module, name)


def load(name):
    with (DATA / name).open("rb") as file:
        return Unpickler(file).load()

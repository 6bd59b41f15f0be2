from typing import Any

from numpy.typing import NDArray

def face_alike(ones: NDArray[Any], others: NDArray[Any]) -> NDArray[Any]: ...

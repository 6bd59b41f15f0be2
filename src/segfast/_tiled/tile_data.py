"""The gids of a tile layer or a chunk, from a list of numbers or from compressed bytes."""

from __future__ import annotations

import base64
import sys
import zlib
from importlib import import_module
from typing import Any

from segfast._input.arrays import Array, np

ENCODINGS, COMPRESSIONS = ("csv", "base64"), ("", "zlib", "gzip", "zstd")

_ZLIB_OR_GZIP = 32 + zlib.MAX_WBITS
_ZSTD = "compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd"


def decode(data: Any, encoding: str, compression: str, width: int, height: int) -> Array:
    """The (height, width) gids."""
    count = width * height
    if encoding == "base64":
        packed = _from_base64(data)
        raw = _inflate(packed, compression, 4 * count) if compression else packed
        if len(raw) != 4 * count:
            raise ValueError(f"it does not hold {width} by {height} tiles, but {len(raw)} bytes")
        return np.frombuffer(raw, "<u4").reshape(height, width)
    gids = _from_list(data)
    if len(gids) != count:
        raise ValueError(f"it does not hold {width} by {height} tiles, but {len(gids)}")
    return gids.reshape(height, width)


def _from_base64(data: Any) -> bytes:
    try:
        return base64.b64decode(data)
    except (TypeError, ValueError) as error:
        raise ValueError(f"its tile data is not base64 ({error})") from None


def _from_list(data: Any) -> Array:
    try:
        numbers = np.array(data, float)
    except (TypeError, ValueError, OverflowError) as error:
        raise ValueError(f"its tile data is not a list of numbers ({error!s:.100})") from None
    if numbers.ndim != 1:
        raise ValueError("its tile data is not a list of numbers")
    wrong = ~((numbers >= 0) & (numbers < 2**32) & (numbers == np.floor(numbers)))
    if wrong.any():
        raise ValueError(f"its tile data holds {numbers[wrong][0]:.12g}, which is no tile's gid")
    return numbers.astype(np.uint32)


def _inflate(packed: bytes, compression: str, size: int) -> bytes:
    """A few bytes can inflate to gigabytes, so it stops one byte past the `size` that is due."""
    if compression == "zstd":
        zstd = _import_zstd()
        stream, damaged = zstd.ZstdDecompressor(), zstd.ZstdError
    else:
        stream, damaged = zlib.decompressobj(_ZLIB_OR_GZIP), zlib.error
    try:
        raw: bytes = stream.decompress(packed, size + 1)
    except damaged as error:
        raise ValueError(f"its {compression} tile data is damaged ({error})") from None
    if len(raw) > size:
        raise ValueError(f"its tile data inflates past its size of {size // 4} tiles")
    if not stream.eof:
        raise ValueError(f"its {compression} tile data is cut short")
    return raw


def _import_zstd() -> Any:
    try:
        return import_module(_ZSTD)
    except ImportError:
        raise ValueError(
            f"Zstandard tile data is not supported without the module {_ZSTD}. Before Python 3.14, "
            "run 'pip install backports.zstd'; or choose another Tile Layer Format in Tiled's "
            "map properties"
        ) from None

"""Long lists of small numbers: as a sequence for users, and packed for the evidence."""

import base64
import binascii
import zlib
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, overload

import numpy as np
from numpy.typing import NDArray

from bestplay.core.errors import CheckError

_WRITTEN_OUT = 1000
#: A longer table is left out of the evidence.
MOST_PACKED = 2**24


class Values(Sequence[int]):
    """Reads like a list of ints, in a byte or two for each. ``numpy.asarray`` gives the array without a copy."""

    def __init__(self, array: NDArray[Any]) -> None:
        self._array = array.view()
        self._array.flags.writeable = False

    def __len__(self) -> int:
        return len(self._array)

    @overload
    def __getitem__(self, index: int) -> int: ...
    @overload
    def __getitem__(self, index: slice) -> list[int]: ...
    def __getitem__(self, index: int | slice) -> Any:
        return self._array[index].tolist()

    def __iter__(self) -> Iterator[int]:
        for start in range(0, len(self), 2**16):
            yield from self[start : start + 2**16]

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        return np.array(self._array, dtype, copy=copy)

    def __eq__(self, other: object) -> bool:
        return np.array_equal(self._array, other) if isinstance(other, Sequence) else NotImplemented

    def __repr__(self) -> str:
        return str(self[:]) if len(self) <= 200 else f"{str(self[:100])[:-1]}, ... {len(self):,} values]"


def pack(values: NDArray[Any]) -> dict[str, Any]:
    """The evidence for a table: a list, or if that is long, little-endian integers by zlib and base 64."""
    if len(values) <= _WRITTEN_OUT:
        return {"table": values.tolist()}
    if len(values) > MOST_PACKED:
        return {}
    kind = np.min_scalar_type(values.max()).newbyteorder("<")
    data = base64.b64encode(zlib.compress(values.astype(kind, copy=False).data, 1))
    return {"table": {"bytes": kind.itemsize, "zlib": data.decode()}}


def unpack(stored: object) -> NDArray[Any]:
    """What `pack` stored, or a plain list of natural numbers."""
    try:
        if isinstance(stored, Mapping) and stored.get("bytes") in (1, 2, 4, 8):
            data = zlib.decompressobj().decompress(base64.b64decode(stored["zlib"]), MOST_PACKED * stored["bytes"])
            return np.frombuffer(data, f"<u{stored['bytes']}")
        values = np.asarray(stored)
        if values.ndim == 1 and (not len(values) or (values.dtype.kind in "iu" and values.min() >= 0)):
            return values
    except (KeyError, TypeError, ValueError, binascii.Error, zlib.error):
        pass
    raise CheckError("a table in the result is not a list of natural numbers")

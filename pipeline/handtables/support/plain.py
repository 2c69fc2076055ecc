"""Kernels as plain Python, for a debugger. NUMBA_DISABLE_JIT=1 turns this on.

Compiled code widens an integer when it reads one, and cuts it to size when it stores one. NumPy
would count in the array's own type, and overflow. So a kernel gets views that do as numba does.
"""

from collections.abc import Callable
from functools import wraps
from typing import Any

import numpy as np


def wrapped(value: int, dtype: np.dtype[Any]) -> int:
    """What is left of an integer in so many bits."""
    span = 1 << 8 * dtype.itemsize
    lowest = -span // 2 if dtype.kind == "i" else 0
    return (value - lowest) % span + lowest


class Array(np.ndarray[Any, Any]):
    def __getitem__(self, index: Any) -> Any:
        return _read(super().__getitem__(index))

    def __setitem__(self, index: Any, value: Any) -> None:
        super().__setitem__(index, _stored(value, self.dtype))

    def __getattr__(self, field: str) -> Any:
        if field not in (self.dtype.names or ()):
            raise AttributeError(field)
        return self[field]

    def __repr__(self) -> str:
        return repr(np.asarray(self))

    __str__ = __repr__


class Record:
    """One element of a structured array. Its fields are attributes, and write through."""

    _fields: Any

    def __init__(self, fields: np.void) -> None:
        vars(self)["_fields"] = fields

    def __getattr__(self, field: str) -> Any:
        if field not in self._fields.dtype.names:
            raise AttributeError(field)
        return _read(self._fields[field])

    def __setattr__(self, field: str, value: Any) -> None:
        self._fields[field] = _stored(value, self._fields.dtype[field])

    __getitem__, __setitem__ = __getattr__, __setattr__

    def __repr__(self) -> str:
        return repr({field: self[field] for field in self._fields.dtype.names})


def _read(value: Any) -> Any:
    """A float32 stays one, since compiled code also rounds each of its sums to 32 bits."""
    if isinstance(value, (np.integer, np.bool_, np.float64)):
        return value.item()
    if isinstance(value, np.ndarray):
        return value.view(Array)
    if isinstance(value, np.void):
        return Record(value)
    if isinstance(value, tuple):
        return getattr(value, "_make", tuple)(map(_read, value))
    return value


def _stored(value: Any, dtype: np.dtype[Any]) -> Any:
    if isinstance(value, (int, np.integer)) and dtype.kind in "iu":
        return wrapped(int(value), dtype)
    return value._fields if isinstance(value, Record) else value


def on_views(function: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(function)
    def enter(*arguments: Any, **named: Any) -> Any:
        return function(*_read(arguments), **{name: _read(named[name]) for name in named})

    return enter

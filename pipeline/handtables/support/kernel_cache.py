"""Compiled kernels on disk.

numba's own files outlive a change to a constant or a step in another module, and it trusts a file
that is damaged. These are stamped with every source that the kernel imports, and checked.
"""

import hashlib
import inspect
import os
import pickle
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import numba
from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys
from numba.core.serialize import dumps

from handtables.support.atomic import replacing
from handtables.support.sources import digest, with_imports

CHECKSUM_BYTES = 32


@cache
def _stamp(source: str) -> bytes:
    code = digest(with_imports(Path(source)))
    return f"{numba.__version__} {numba.config.BOUNDSCHECK} {code}".encode()


class KernelFiles:
    """Stands in for numba's `IndexDataCacheFile`: a file for each signature and processor."""

    def __init__(self, function: Callable[..., Any], folder: str) -> None:
        self._name = f"{function.__module__}.{function.__qualname__}"
        self._folder = Path(folder)
        # Now, since the source may change under a process that has loaded it.
        self._stamp = _stamp(inspect.getfile(function))

    def _file(self, key: tuple[object, ...]) -> Path:
        variant = hashlib.sha256(f"{sys.implementation.cache_tag} {key[:2]}".encode()).hexdigest()
        return self._folder / f"{self._name}.{variant[:16]}.kernel"

    def _checksum(self, compiled: bytes) -> bytes:
        return hashlib.sha256(self._stamp + compiled).digest()

    def load(self, key: tuple[object, ...]) -> object:
        with suppress(OSError):
            stored = self._file(key).read_bytes()
            if stored[:CHECKSUM_BYTES] == self._checksum(stored[CHECKSUM_BYTES:]):
                return pickle.loads(stored[CHECKSUM_BYTES:])
        return None

    def save(self, key: tuple[object, ...], data: object) -> None:
        compiled = dumps(data)
        with suppress(OSError), replacing(self._file(key)) as draft:
            draft.write_bytes(self._checksum(compiled) + compiled)


@cache
def _announce() -> None:
    if os.isatty(2):
        print(
            "Compiling for this machine. It happens once, and can take a minute.", file=sys.stderr
        )


class KernelCache(FunctionCache):  # type: ignore[misc]
    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        self._cache_file = KernelFiles(function, self.cache_path)

    def load_overload(self, signature: object, context: object) -> object:
        # numba would first load all that it can compile, which takes longer than most commands.
        rtsys.initialize(context)
        found = self._load_overload(signature, context)
        if found is None:
            _announce()
        return found

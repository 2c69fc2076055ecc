"""Libraries that load on first use, for modules that short commands import but hardly use."""

from importlib import import_module
from typing import TYPE_CHECKING

__all__ = ["pc", "pl"]


class _Deferred:
    def __init__(self, module: str) -> None:
        self._module = module

    def __getattr__(self, name: str) -> object:
        found = vars(self)[name] = getattr(import_module(self._module), name)
        return found


if TYPE_CHECKING:
    import polars as pl
    import pyarrow.compute as pc
else:
    pl, pc = _Deferred("polars"), _Deferred("pyarrow.compute")

"""Compiling kernels with numba, and running them on every core.

Compiled code allocates nothing, which spares it reference counting. With NUMBA_DISABLE_JIT=1
nothing is compiled: see `plain.py`.
"""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any, TypeVar, cast

import numba
import numba.extending

from handtables.support import plain
from handtables.support.kernel_cache import KernelCache

Function = TypeVar("Function", bound=Callable[..., Any])

OPTIONS = {"error_model": "numpy", "_nrt": False}
# Python never calls a part of a kernel, and a way in from there takes long to compile.
INNER = OPTIONS | {"no_cpython_wrapper": True, "no_cfunc_wrapper": True}


def kernel(function: Function) -> Function:
    """A function that Python calls. It is compiled on first use, and kept on disk."""
    if numba.config.DISABLE_JIT:
        return cast(Function, plain.on_views(function))
    compiled = numba.njit(nogil=True, **OPTIONS)(function)
    # The error says that there is no folder that a cache can be written to.
    with suppress(RuntimeError):
        compiled._cache = KernelCache(function)
    return cast(Function, compiled)


def _widened(kind: Any) -> Any:
    kind = numba.types.unliteral(kind)
    return numba.int64 if isinstance(kind, numba.types.Integer) and kind.bitwidth < 64 else kind


def _part(function: Function, **options: object) -> Function:
    """Compiled once for all its integers. numba would do so anew for each constant and width."""
    compiled = numba.njit(**INNER, **options)(function)
    if not numba.config.DISABLE_JIT:
        typed_for = compiled.get_call_template
        compiled.get_call_template = lambda kinds, named: typed_for([*map(_widened, kinds)], named)
    return cast(Function, compiled)


def step(function: Function) -> Function:
    """A small part of a kernel, compiled into each caller."""
    return _part(function, forceinline=True)


def routine(function: Function) -> Function:
    """A large or recursive part of a kernel.

    It is stored only inside its kernels: numba aborts when new code calls a stored recursion.
    """
    return _part(function)


def intrinsic(twin: Function) -> Callable[[Callable[..., Any]], Function]:
    """A step that is written in LLVM's instructions. `twin` does the same in plain Python."""

    def choose(definition: Callable[..., Any]) -> Function:
        if numba.config.DISABLE_JIT:
            return twin
        return cast(Function, numba.extending.intrinsic(definition))

    return choose


def for_users(function: Function) -> Function:
    """A function that users' compiled code calls. Unlike a kernel, it may return a new array."""
    return cast(Function, numba.njit(nogil=True)(function))


def entry_point(compiled: Callable[..., Any], *examples: object) -> Callable[..., Any]:
    """A kernel for arguments like these, which spares each call the choice of a signature.

    The caller answers for the types. A plain array may have any strides, and be read-only.
    """
    if numba.config.DISABLE_JIT:
        return compiled
    kinds = map(numba.typeof, examples)
    loose = (k.copy(layout="A") if isinstance(k, numba.types.Array) else k for k in kinds)
    direct: Callable[..., Any] = cast(Any, compiled).compile(tuple(loose))
    return direct


def mask_of(conditions: Sequence[Callable[[Any, Any], object]]) -> Callable[[Any, Any], int]:
    """One step that sets bit i where condition i holds for its two arguments."""
    # numba cannot loop over functions, and a tree of closures takes seconds longer to compile.
    steps = {f"holds_{bit}": step(condition) for bit, condition in enumerate(conditions)}
    bits = (f"({1 << bit} if {name}(one, other) else 0)" for bit, name in enumerate(steps))
    joined: Callable[[Any, Any], int] = eval(
        f"lambda one, other: {' | '.join(bits)}", {**steps, "__name__": __name__}
    )
    return step(joined)


def cores() -> int:
    """The usable cores, or $NUMBA_NUM_THREADS."""
    return int(numba.config.NUMBA_NUM_THREADS)


def in_parallel(work: Callable[[slice], None], rows: int, chunk: int = 1 << 16) -> None:
    """Call `work` on consecutive slices of `rows` rows.

    Plain threads, because numba's own pools are unsafe either across threads or across a fork.
    """
    slices = [slice(start, min(start + chunk, rows)) for start in range(0, rows, chunk)]
    if len(slices) <= 1 or cores() == 1:
        for part in slices:
            work(part)
        return
    pool = ThreadPoolExecutor(cores())
    try:
        list(pool.map(work, slices))
    finally:
        pool.shutdown(cancel_futures=True)


_entries: dict[Callable[..., Any], Callable[..., Any]] = {}


def directly(compiled: Callable[..., Any], *arguments: object) -> Any:
    """Call a kernel that always gets the same types, and contiguous arrays, with no choosing."""
    if compiled not in _entries:
        is_plain, kinds = numba.config.DISABLE_JIT, tuple(map(numba.typeof, arguments))
        _entries[compiled] = compiled if is_plain else cast(Any, compiled).compile(kinds)
    return _entries[compiled](*arguments)

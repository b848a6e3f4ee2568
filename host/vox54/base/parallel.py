"""Long work: spread over the cores, with a progress bar on a terminal."""

import os
import sys
from collections.abc import Callable, Iterable, Sequence
from contextlib import AbstractContextManager
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")


def progress(items: Iterable[Item], label: str, count: int | None = None) -> Iterable[Item]:
    """Yields the items, with a progress bar if they take long and standard error is a terminal."""
    from tqdm import tqdm  # slow to load, and `verify` has no use for it

    return tqdm(items, label, count, leave=False, file=sys.stderr, disable=None, delay=0.5)


def one_blas_thread() -> AbstractContextManager[object]:
    """Keeps BLAS to one thread. On our small matrices more only take time, and make results depend on the cores."""
    from threadpoolctl import threadpool_limits

    return threadpool_limits(1, "blas")


def each(work: Callable[[Item], Result], items: Sequence[Item], label: str) -> list[Result]:
    """`work` on every item, in order. Threads suffice: the decoder, the resampler and the core release the GIL."""
    from concurrent.futures import ThreadPoolExecutor  # slow to load

    with one_blas_thread(), ThreadPoolExecutor(os.cpu_count()) as pool:
        return list(progress(pool.map(work, items), label, len(items)))

"""Use of the machine's cores that leaves the results alone."""

import warnings
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from importlib import import_module
from typing import Any

from threadpoolctl import threadpool_limits


def cores() -> int:
    from joblib import cpu_count

    return min(int(cpu_count()), 8)


def serial_algebra() -> Any:
    """A context. A sum that BLAS splits over threads rounds differently for each number of them."""
    import_module("sklearn.linear_model")  # only the pools that are loaded can be limited
    return threadpool_limits(1)


def map_on_cores[T, R](work: Callable[[T], R], jobs: Iterable[T]) -> list[R]:
    """One job on each core. The libraries release the interpreter's lock while they fit."""
    with serial_algebra(), warnings.catch_warnings(), ThreadPoolExecutor(cores()) as pool:
        # TensorFlow's imports silence this themselves, but a fit on another thread can undo their filter.
        warnings.filterwarnings("ignore", module="urllib3")
        return list(pool.map(work, jobs))

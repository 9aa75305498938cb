"""Runs folds side by side, and says how far they have got."""

import os
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache
from multiprocessing import Pipe
from typing import Any, TypeVar

import scipy.linalg  # noqa: F401 - its BLAS must be loaded before its threads can be limited
from joblib import Parallel, cpu_count, delayed, parallel_config
from threadpoolctl import threadpool_limits  # type: ignore[import-untyped, unused-ignore]

Value = TypeVar("Value")
Progress = Callable[[str, int, int], None]
"""A callback that takes the activity's name, the count of finished parts, and their total."""

# Each worker holds its own copy of the corpus and of a model.
_MOST_JOBS_BY_DEFAULT = 4


def no_progress(activity: str, done: int, total: int) -> None:
    pass


def in_parallel(
    tasks: Sequence[Callable[[], Value]],
    activity: str,
    *,
    jobs: int | None = None,
    progress: Progress = no_progress,
) -> list[Value]:
    """Run the tasks and return their values in order. By default it uses up to four cores."""
    wanted = jobs or min(cpu_count(), _MOST_JOBS_BY_DEFAULT)
    jobs = max(min(wanted, len(tasks)), 1)
    values: list[Value] = []
    progress(activity, 0, len(tasks))
    lifeline, _ = _lifeline()
    workers = parallel_config(
        "loky", inner_max_num_threads=1, initializer=_end_with_parent, initargs=(lifeline,)
    )
    # The matrices are small: more BLAS threads only wait for each other, and change the rounding.
    with threadpool_limits(1), workers:
        pool = Parallel(jobs, return_as="generator", pre_dispatch="n_jobs", max_nbytes=None)
        for value in pool(delayed(task)() for task in tasks):
            values.append(value)
            progress(activity, len(values), len(tasks))
    return values


@cache
def _lifeline() -> tuple[Any, Any]:
    """A pipe whose writing end only this process holds, so it closes however the process ends."""
    return Pipe(duplex=False)


def _end_with_parent(lifeline: Any) -> None:
    """Make this worker process exit as soon as the parent's end of the pipe closes."""

    def wait() -> None:
        with suppress(EOFError, OSError):
            lifeline.recv_bytes()
        os._exit(1)

    threading.Thread(target=wait, daemon=True).start()

"""Who runs the work, within what memory, and who hears of its progress."""

import math
import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence, Sized
from contextlib import ExitStack
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self, TypeVar

from mdscli.blas import blas_threads
from mdscli.memory import container_limits, machine_memory

if TYPE_CHECKING:
    from concurrent.futures import Future, ThreadPoolExecutor

T = TypeVar("T")
R = TypeVar("R")
Progress = Callable[[str, float, float | None], None]  # title, done, total

MEMORY_SHARE = 0.7


def machine_threads() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    older = zip(container_limits("cpu/cpu.cfs_quota_us"), container_limits("cpu/cpu.cfs_period_us"), strict=False)
    quotas = container_limits("cpu.max") + [quota + period for quota, period in older]
    return min([cores, *(math.ceil(int(quota) / int(period)) for quota, period in quotas if quota.isdigit())])


class Workers:
    """Threads on this machine. A cluster overrides `share`, `keep` and `run`, which carry distance blocks."""

    def __init__(self, threads: int | None = None, memory: int | None = None, progress: Progress | None = None) -> None:
        self.threads = threads or machine_threads()
        self.memory = memory or int(machine_memory() * MEMORY_SHARE)
        self.progress: Progress = progress or (lambda title, done, total: None)
        self.slots = self.threads  # how many distance blocks are computed at once
        self.room = self.memory  # bytes for blocks that are kept
        self._held = ExitStack()

    def __enter__(self) -> Self:
        # The threads here each take whole blocks, and BLAS's own would only compete with them.
        self._held.enter_context(blas_threads(1))
        return self

    def __exit__(self, *exception: object) -> None:
        self._held.close()
        if pool := vars(self).pop("_pool", None):
            pool.shutdown(wait=False, cancel_futures=True)

    @cached_property
    def _pool(self) -> "ThreadPoolExecutor":
        from concurrent.futures import ThreadPoolExecutor

        return ThreadPoolExecutor(self.threads)

    def map(self, function: Callable[[T], R], items: Iterable[T], title: str = "") -> Iterator[R]:
        """Results in order. Only a few are worked out ahead, which bounds their memory."""
        total = len(items) if isinstance(items, Sized) else None
        results = map(function, items) if total == 1 or self.threads == 1 else self._ahead(function, items)
        return self._reported(results, title, total)

    def each(self, function: Callable[[T], object], items: Iterable[T], title: str = "") -> None:
        deque(self.map(function, items, title), maxlen=0)

    def _ahead(self, function: Callable[[T], R], items: Iterable[T]) -> Iterator[R]:
        waiting: deque[Future[R]] = deque()
        for item in items:
            waiting.append(self._pool.submit(function, item))
            if len(waiting) > 2 * self.threads:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()

    def _reported(self, results: Iterable[R], title: str, total: int | None) -> Iterator[R]:
        for done, result in enumerate(results, 1):
            if title:
                self.progress(title, done, total)
            yield result

    @property
    def local(self) -> "Workers":
        """For blocks that are on this machine already."""
        return self

    def share(self, value: T) -> T:
        """A stand-in for a value that many tasks take, so that it travels once."""
        return value

    def keep(self, function: Callable[..., R], tasks: Sequence[tuple[Any, ...]], title: str) -> list[R]:
        """Stand-ins for results that stay where they are made, as arguments for later tasks."""
        return list(self.run(function, tasks, title))

    def run(self, function: Callable[..., R], tasks: Sequence[tuple[Any, ...]], title: str) -> Iterator[R]:
        return self.map(lambda arguments: function(*arguments), tasks, title)

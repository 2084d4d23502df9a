"""Distance blocks on a Dask cluster. Kept blocks stay on its workers; a lost one is computed again."""

import pickle
import time
import warnings
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError
from functools import partial
from typing import Any, Self, TypeVar, cast

import mdscli
from mdscli.errors import DataError, missing_extra
from mdscli.workers import Progress, Workers

T = TypeVar("T")
R = TypeVar("R")

CONNECT_SECONDS = 5
IDLE_SECONDS = 20  # how long a cluster may have no worker
KEPT_SHARE = 0.45  # Dask starts to spill at 60% of a worker's limit


def _with_version(version: str, function: Callable[..., R], *arguments: Any) -> R:
    """Runs on a worker. Every task checks, since a worker may join at any time."""
    if version != mdscli.__version__:
        raise DataError(f"a Dask worker has mdscli version {mdscli.__version__}; install {version} there too")
    return function(*arguments)


class Cluster(Workers):
    def __init__(self, address: str, threads: int | None, memory: int | None, progress: Progress | None) -> None:
        super().__init__(threads, memory, progress)
        self.address, self._budget = address, memory

    def __enter__(self) -> Self:
        try:
            import distributed
        except ImportError:
            raise missing_extra("--scheduler", "dask") from None
        dask: Any = distributed
        try:
            self._client = dask.Client(self.address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError, TypeError):
            raise DataError(f"no Dask scheduler answers at {self.address}; check --scheduler") from None
        try:
            live = self._live_workers()
        except DataError:
            self._client.close()
            raise
        self.slots = sum(worker["nthreads"] for worker in live)
        room = sum(int((worker["memory_limit"] or self.memory) * KEPT_SHARE) for worker in live)
        self.room = min(room, self._budget or room)
        return super().__enter__()

    def __exit__(self, *exception: object) -> None:
        super().__exit__(*exception)
        self._client.close(timeout=CONNECT_SECONDS)

    def _live_workers(self) -> list[dict[str, Any]]:
        deadline = time.monotonic() + IDLE_SECONDS
        while not (live := self._client.scheduler_info(n_workers=-1)["workers"]):
            if time.monotonic() > deadline:
                raise DataError(f"the scheduler at {self.address} has no workers; start one with `dask worker`")
            time.sleep(0.1)
        return list(live.values())

    @property
    def local(self) -> Workers:
        local = Workers(self.threads, self.memory, self.progress)
        vars(local)["_pool"] = self._pool
        return local

    def share(self, value: T) -> T:
        # As a task's result rather than scattered data, it outlives the worker that holds it.
        with warnings.catch_warnings(action="ignore", category=UserWarning):  # Dask's advice to scatter
            return cast(T, self._client.submit(pickle.loads, pickle.dumps(value), pure=False))

    def keep(self, function: Callable[..., R], tasks: Sequence[tuple[Any, ...]], title: str) -> list[R]:
        return self._submit(function, tasks)

    def run(self, function: Callable[..., R], tasks: Sequence[tuple[Any, ...]], title: str) -> Iterator[R]:
        return self._reported(self._gathered(function, tasks), title, len(tasks))

    def _submit(self, function: Callable[..., R], tasks: Sequence[tuple[Any, ...]]) -> list[Any]:
        checked = partial(_with_version, mdscli.__version__, function)
        return list(self._client.map(checked, *zip(*tasks, strict=True), pure=False)) if tasks else []

    def _gathered(self, function: Callable[..., R], tasks: Sequence[tuple[Any, ...]]) -> Iterator[R]:
        waiting: deque[Any] = deque()
        batch = 4 * self.slots
        for start in range(0, len(tasks), batch):
            waiting.extend(self._submit(function, tasks[start : start + batch]))
            while len(waiting) > (batch if start + batch < len(tasks) else 0):
                yield self._result(waiting.popleft())

    def _result(self, future: Any) -> Any:
        while True:
            try:
                # Only the wait for the task has a time limit. Cutting a transfer short would break the client.
                future.exception(timeout=CONNECT_SECONDS)
                return future.result()
            except TimeoutError:
                self._live_workers()  # slow is fine, as long as somebody is working
            except DataError:
                raise
            except (Exception, CancelledError) as error:
                first_line = str(error).partition("\n")[0] or repr(error)
                raise DataError(
                    f"the cluster at {self.address} failed: {first_line[:200]} "
                    "Check that it is running, and that its workers have this version of mdscli"
                ) from None

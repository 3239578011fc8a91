"""How long work is done: once, on every core, and with progress reported."""

import functools
import os
import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, Concatenate, ParamSpec, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")
Owner = TypeVar("Owner")
Arguments = ParamSpec("Arguments")
Listener = Callable[[str, float], None]

CORES = min(os.cpu_count() or 1, 8)
ROWS_WORTH_THREADS = 100_000

_listener: ContextVar[Listener | None] = ContextVar("listener", default=None)


class Memo:
    """The most recently used results. Threads that want the same one wait for a single run."""

    def __init__(self, size: int) -> None:
        self.size = size
        self._slots: OrderedDict[Hashable, tuple[threading.Lock, list[Any]]] = OrderedDict()
        self._lock = threading.Lock()

    def get(self, key: Hashable, compute: Callable[[], Result]) -> Result:
        with self._lock:
            slot_lock, result = self._slots.setdefault(key, (threading.Lock(), []))
            self._slots.move_to_end(key)
        with slot_lock:
            if not result:
                result.append(compute())
        with self._lock:  # only now, so that a failed run pushes no good result out
            while len(self._slots) > self.size:
                self._slots.popitem(last=False)
        return result[0]

    def results(self) -> list[Any]:
        with self._lock:
            return [result[0] for _, result in self._slots.values() if result]


def remembered(
    size: int = 1,
) -> Callable[
    [Callable[Concatenate[Owner, Arguments], Result]],
    Callable[Concatenate[Owner, Arguments], Result],
]:
    """Keep a function's results on its first argument, so that they are freed along with it."""

    def decorate(
        function: Callable[Concatenate[Owner, Arguments], Result],
    ) -> Callable[Concatenate[Owner, Arguments], Result]:
        name = f"_memo_{function.__module__}.{function.__qualname__}"

        @functools.wraps(function)
        def recall(owner: Owner, /, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
            memo = vars(owner).get(name) or vars(owner).setdefault(name, Memo(size))
            return memo.get((args, *kwargs.items()), lambda: function(owner, *args, **kwargs))

        return recall

    return decorate


def in_parallel(job: Callable[[Item], Result], items: Sequence[Item], rows: int) -> list[Result]:
    """Map `job` over `items`, in threads when they hold enough `rows` to repay the handover."""
    if rows < ROWS_WORTH_THREADS or len(items) < 2:
        return [job(item) for item in items]
    with ThreadPoolExecutor(CORES) as pool:
        return list(pool.map(job, items))


@contextmanager
def reporting_to(listener: Listener) -> Iterator[None]:
    """Send the progress of work done in this thread to `listener(step, share done)`."""
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


def progress(step: str, done: float) -> None:
    if listener := _listener.get():
        listener(step, min(done, 1.0))

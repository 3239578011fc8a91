"""The open tables, which everyone shares, held to one budget of memory.

All results are cached on their table, so a table is what is kept or dropped. Work reports progress
only when it is not cached, so its first report is where it waits for room, and each later one is
where it can be stopped. Memory is measured: a table's `need` only decides when work may start.
"""

import time
import weakref
from collections.abc import Callable, Collection, Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import cached_property
from threading import Condition

from fairness_core.base import memory
from fairness_core.base.caching import cached, forget
from fairness_core.base.progress import Listener, current_listener, reporting_to
from fairness_core.files.table import Table

LIGHT_BYTES = 64_000_000  # work on a smaller table never waits
MOST_WAIT_SECONDS = 120


class NoRoomError(Exception):
    """Not an `InputError`, which a result may record as a fact about the data."""


@dataclass(frozen=True, eq=False)
class Item:
    """How to open a table, and the bytes that it may take with its results."""

    key: Hashable
    opener: Callable[[], Table]
    need: int
    is_guess: bool = False  # so it is no ground for refusing


@dataclass(eq=False)
class _Slot:
    item: Item
    used_at: float = 0.0
    is_warm: bool = False

    @cached()
    def table(self) -> Table:
        table = _alive[self.item.key] = _alive.get(self.item.key) or self.item.opener()
        return table

    @property
    def need(self) -> int:
        return self.item.need // 2 if self.is_warm else self.item.need


@dataclass(eq=False)
class Job:
    """One run of a page, or one download."""

    slots: set[_Slot] = field(default_factory=set)
    admitted: set[_Slot] = field(default_factory=set)

    @property
    def keys(self) -> set[Hashable]:
        return {slot.item.key for slot in self.slots}


# An open page may still refer to a table that was dropped, which then need not be opened again.
_alive = weakref.WeakValueDictionary[Hashable, Table]()
_job: ContextVar[Job | None] = ContextVar("job", default=None)


class Shelf:
    def __init__(self) -> None:
        self._slots: dict[Hashable, _Slot] = {}
        self._jobs: set[Job] = set()
        self._waiting: set[Job] = set()
        self._changed = Condition()

    @cached_property
    def budget(self) -> int:
        return memory.budget()

    def fetch(self, item: Item) -> Table:
        with self._changed:
            slot = self._slots.setdefault(item.key, _Slot(item))
            slot.used_at = time.monotonic()
            if job := _job.get():
                job.slots.add(slot)
        return slot.table()

    @contextmanager
    def job(self) -> Iterator[Job]:
        """The work inside waits its turn, and raises `NoRoomError` rather than pass the budget."""
        job, listener = Job(), current_listener()

        def attend(step: str, done: float) -> None:
            self._admit(job, listener)
            self._hold_to_the_budget(job)
            listener(step, done)

        token = _job.set(job)
        with self._changed:
            self._jobs.add(job)
        try:
            with reporting_to(attend):
                yield job
        finally:
            _job.reset(token)
            with self._changed:
                self._jobs.remove(job)
                for slot in job.slots:
                    slot.used_at, slot.is_warm = (
                        time.monotonic(),
                        slot.is_warm or slot in job.admitted,
                    )
                self._changed.notify_all()

    def tidy(self, seconds: float, keeping: Collection[Hashable]) -> None:
        """Drop what has not been used for so long."""
        with self._changed:
            before = time.monotonic() - seconds
            self._drop(
                [
                    one
                    for one in self._idle()
                    if one.used_at < before and one.item.key not in keeping
                ]
            )

    def discard(self, matches: Callable[[Hashable], bool]) -> None:
        with self._changed:
            self._drop([slot for key, slot in self._slots.items() if matches(key)])

    def _idle(self) -> list[_Slot]:
        """The least lately used first. A job that is waiting does not hold its tables."""
        busy = {slot for job in self._jobs - self._waiting for slot in job.slots}
        return sorted(set(self._slots.values()) - busy, key=lambda slot: slot.used_at)

    def _drop(self, slots: list[_Slot]) -> None:
        for slot in slots:
            if self._slots.get(slot.item.key) is slot:
                del self._slots[slot.item.key]
            slot.is_warm = False
            forget(slot)
        if slots:
            memory.give_back()

    def _admit(self, job: Job, listener: Listener) -> None:
        heavy = {slot for slot in job.slots - job.admitted if slot.item.need >= LIGHT_BYTES}
        if not heavy:
            return
        deadline = time.monotonic() + MOST_WAIT_SECONDS
        with self._changed:
            self._waiting.add(job)
        try:
            while not self._starts(job, heavy):
                if time.monotonic() > deadline:
                    raise NoRoomError("The server is busy with other large jobs. Try again soon.")
                listener("Waiting for memory, which other large jobs are using", 0)
        finally:
            with self._changed:
                self._waiting.remove(job)

    def _starts(self, job: Job, heavy: set[_Slot]) -> bool:
        """Either starts it, or waits a moment."""
        with self._changed:
            working = {slot for one in self._jobs for slot in one.admitted}
            # Those on one table share its results, so none may wait while another works on it.
            if heavy <= working or self._has_room(job, heavy, working):
                job.admitted |= heavy
                self._slots |= {slot.item.key: slot for slot in heavy}
                return True
            self._changed.wait(1)
            return False

    def _has_room(self, job: Job, heavy: set[_Slot], working: set[_Slot]) -> bool:
        need = sum(slot.need for slot in heavy | working)
        least = sum(one.need for one in heavy if not (one.is_warm or one.item.is_guess))
        is_alone = working <= job.admitted
        spare = [
            one for one in self._idle() if one.item.need >= LIGHT_BYTES and one not in job.slots
        ]
        if least < self.budget and (is_alone or need < self.budget):
            self._make_room(need, spare)
        if memory.in_use() + (least if is_alone else need) <= self.budget:
            return True
        if is_alone or least > self.budget:
            raise NoRoomError(
                f"This needs about {least / 1e9:.1f} GB of memory, and the server has "
                f"{max(self.budget - memory.in_use(), 0) / 1e9:.1f} GB free of its "
                f"{self._in_words}. "
                "Use fewer applicants."
            )
        return False

    def _make_room(self, need: int, spare: list[_Slot]) -> None:
        while spare and (excess := memory.in_use() + need - self.budget) > 0:
            dropped = []
            while spare and excess > 0:
                dropped.append(spare.pop(0))
                excess -= dropped[-1].item.need
            self._drop(dropped)

    def _hold_to_the_budget(self, job: Job) -> None:
        if memory.in_use() <= self.budget:
            return
        with self._changed:
            memory.give_back()
            self._make_room(0, self._idle())
            if job.admitted and memory.in_use() > self.budget:
                self._drop(list(job.admitted))
                raise NoRoomError(
                    f"This was stopped, since it would take the server past its {self._in_words}. "
                    "Use fewer rows or features."
                )

    @property
    def _in_words(self) -> str:
        return f"budget of {self.budget / 1e9:.1f} GB"


SHELF = Shelf()


def file_item(key: Hashable, opener: Callable[[], Table], size: int) -> Item:
    """What a file takes depends on its packing and on the columns in use."""
    return Item(key, opener, 10 * size, is_guess=True)

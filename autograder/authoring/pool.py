"""Spread work over the machine's cores, with a progress bar. `audit`, `class` and `tournament` do.

Each batch gets a process and a pipe of its own from pebble, so one that is killed can't take the
others with it.
"""

import contextlib
import ctypes
import gc
import multiprocessing
import os
import signal
import sys
import traceback
from collections import deque
from collections.abc import Callable, Collection, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

import pebble
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from autograder.errors import KitError, MachineFault
from autograder.grading.grade import import_harness
from autograder.writing import STOP_SIGNALS

Item = TypeVar("Item")
Answer = TypeVar("Answer")

PROCESS_NAME = "racko-kit batch"
SECONDS_TO_TIDY_UP = 15
PR_SET_PDEATHSIG = 1  # from Linux's prctl.h
KILLED = "A grading process was killed. Run again, with fewer --jobs."


@dataclass
class Batch(Generic[Item]):
    """Items that one process works through."""

    items: list[Item]
    is_last_try: bool = False
    core: int | None = None  # the one that its process keeps to


def core_count() -> int:
    """Return how many cores this process may use."""
    return len(_own_cores()) or os.cpu_count() or 1


def chunks(items: Sequence[Item], jobs: int | None, most: int = 48) -> list[list[Item]]:
    """Split items into batches: big ones to share a start-up, then small ones to end together.

    Each round of batches shares nine tenths of what is left equally among the jobs.
    """
    jobs = jobs or core_count()
    least = min(2, most, 1 + len(items) // (10 * jobs))
    if jobs == 1:  # there is no other process to end together with
        least = most
    batches: list[list[Item]] = []
    start = 0
    while start < len(items):
        if len(batches) % jobs == 0:
            share = (len(items) - start) * 9 // (10 * jobs)
            size = max(least, min(most, share))
        batches.append(list(items[start : start + size]))
        start += size
    return batches


def on_all_cores(
    work: Callable[[list[Item]], Answer],
    batches: list[list[Item]],
    label: str,
    jobs: int | None,
    instead: Callable[[Item, str], Answer] | None = None,
) -> Iterator[Answer]:
    """Yield `work(batch)` for each batch, in the order that they finish.

    A batch that fails is tried again item by item. An item whose own process is killed, or raises
    MachineFault, gets one more try. For an item that still fails this yields `instead(item, why)`,
    or raises KitError if there is no `instead`.
    """
    jobs = jobs or core_count()
    waiting = deque(Batch(items) for items in batches)
    running: dict[Future[Answer], Batch[Item]] = {}
    # A grader and its sandbox take turns, which is much cheaper on one core than across two.
    free_cores = _own_cores() if jobs == core_count() <= len(batches) else []
    total = sum(map(len, batches))
    with _progress_bar(label, total) as advance, _stop_once(), _ended_afterwards(running):
        while waiting or running:
            while waiting and len(running) < jobs:
                batch = waiting.popleft()
                batch.core = free_cores.pop() if free_cores else None
                running[_start(work, batch)] = batch
            finished, _ = wait(running, timeout=0.5, return_when=FIRST_COMPLETED)
            advance(0)
            for future in finished:
                batch = running.pop(future)
                if batch.core is not None:
                    free_cores.append(batch.core)
                error = future.exception()
                if error is None:
                    advance(len(batch.items))
                    yield future.result()
                elif retries := _retries(batch, error):
                    waiting.extend(retries)
                elif instead:
                    advance(1)
                    yield instead(batch.items[0], _reason(error))
                else:
                    raise KitError(_reason(error))


def _own_cores() -> list[int]:
    return sorted(os.sched_getaffinity(0)) if sys.platform == "linux" else []


def _retries(batch: Batch[Item], error: BaseException) -> list[Batch[Item]]:
    """Return the batches to try in place of one that failed."""
    if len(batch.items) > 1:
        return [Batch([item]) for item in batch.items]
    is_accident = _was_killed(error) or isinstance(error, MachineFault)
    if is_accident and not batch.is_last_try:
        return [Batch(batch.items, is_last_try=True)]
    return []


def _was_killed(error: BaseException) -> bool:
    return isinstance(error, pebble.ProcessExpired | KeyboardInterrupt)


def _reason(error: BaseException) -> str:
    """Return a sentence for staff on why a process gave no answer."""
    if _was_killed(error):
        return KILLED
    if isinstance(error, KitError):
        return str(error)
    if os.environ.get("RACKO_KIT_DEBUG"):
        traceback.print_exception(error)
    return f"{type(error).__name__}: {error}"


def _start(work: Callable[[list[Item]], Answer], batch: Batch[Item]) -> Future[Answer]:
    context: Any = multiprocessing.get_context("spawn")
    if sys.platform == "linux":
        import_harness()
        context = multiprocessing.get_context("fork")
    # pebble's annotations misname `context`.
    in_process = pebble.concurrent.process(  # type: ignore[call-overload]
        name=PROCESS_NAME, daemon=False, context=context
    )
    future: Future[Answer] = in_process(_work_through)(work, batch)
    return future


def _work_through(work: Callable[[list[Item]], Answer], batch: Batch[Item]) -> Answer:
    """Do a batch's work. This runs in the batch's own process."""
    gc.freeze()  # all that is here by now is here to stay, so collections needn't go through it
    if sys.platform == "linux":
        # If the command is killed, a forked process would wait for ever to hand in its answer.
        ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.SIGTERM)
        if batch.core is not None:
            with contextlib.suppress(OSError):
                os.sched_setaffinity(0, [batch.core])
                os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))  # finish each turn
    # pebble ignores Ctrl-C here, and the student's process would inherit that.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    with _stop_once():
        return work(batch.items)


@contextlib.contextmanager
def _ended_afterwards(running: Collection[Future[Any]]) -> Iterator[None]:
    """When the block is left, ask any batch still running to stop, and then make it."""

    def processes() -> list[Any]:
        return [each for each in multiprocessing.active_children() if each.name == PROCESS_NAME]

    try:
        yield
    finally:
        for process in processes():
            process.terminate()
        wait(running, timeout=SECONDS_TO_TIDY_UP)
        for process in processes():
            process.kill()


@contextlib.contextmanager
def _stop_once() -> Iterator[None]:
    """Make any request to stop act like Ctrl-C. A second one can't cut the tidying short."""
    stopping = False

    def stop(number: int, frame: object) -> None:
        nonlocal stopping
        if not stopping:
            stopping = True
            raise KeyboardInterrupt

    handlers = {}
    for number in STOP_SIGNALS:
        if signal.getsignal(number) != signal.SIG_IGN:  # as under nohup
            handlers[number] = signal.signal(number, stop)
    try:
        yield
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)


@contextlib.contextmanager
def _progress_bar(label: str, total: int) -> Iterator[Callable[[int], None]]:
    """Yield a function that moves the bar on. There is no bar without a terminal and a label."""
    console = Console(stderr=True)
    if not (console.is_terminal and label):
        yield lambda count: None
        return
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    # Refreshed by hand, since a fork could catch rich's own thread holding the console's lock.
    with Progress(*columns, console=console, auto_refresh=False) as progress:
        bar = progress.add_task(label, total=total)
        yield lambda count: progress.update(bar, advance=count, refresh=True)

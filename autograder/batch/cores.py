"""Spread work over the machine's cores, with a progress bar."""

import multiprocessing
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor, as_completed
from concurrent.futures.process import BrokenProcessPool
from typing import TypeVar

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from autograder.errors import KitError

Item = TypeVar("Item")
Answer = TypeVar("Answer")

interrupted = False


def core_count() -> int:
    usable = getattr(os, "sched_getaffinity", None)
    return len(usable(0)) if usable else os.cpu_count() or 1


def chunks(items: Sequence[Item], most: int = 12) -> list[list[Item]]:
    """Big enough to share a start-up, and small enough to keep every core busy to the end."""
    size = max(1, min(most, len(items) // (4 * core_count())))
    return [list(items[start : start + size]) for start in range(0, len(items), size)]


def on_all_cores(
    work: Callable[[list[Item]], Answer], parts: list[list[Item]], label: str, jobs: int | None
) -> Iterator[Answer]:
    """`work(part)` for each part, in the order that they finish. The bar counts items."""
    context = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
    pool = ProcessPoolExecutor(max(1, min(jobs or core_count(), len(parts), 61)), context)
    console = Console(stderr=True)
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    try:
        # Submitting forks the pool, which must happen before the bar starts its thread.
        sizes = {pool.submit(_unless_interrupted, work, part): len(part) for part in parts}
        with Progress(*columns, console=console, disable=not console.is_terminal) as progress:
            bar = progress.add_task(label, total=sum(sizes.values()))
            for future in as_completed(sizes):
                progress.advance(bar, sizes.pop(future))
                yield future.result()
    except BrokenProcessPool:
        raise KitError("A grading process was killed. Run again, with fewer --jobs.") from None
    finally:
        pool.shutdown(cancel_futures=True)


def _unless_interrupted(work: Callable[[list[Item]], Answer], part: list[Item]) -> Answer:
    """After Ctrl-C, a process must not start on the parts already queued for it."""
    global interrupted
    try:
        if interrupted:
            raise KeyboardInterrupt
        return work(part)
    except KeyboardInterrupt:
        interrupted = True
        raise

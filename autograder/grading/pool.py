"""Spread work over the machine's cores, with a progress bar."""

import contextlib
import multiprocessing
import os
import shutil
import signal
import sys
import tempfile
import traceback
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from multiprocessing.connection import wait
from typing import Any, TypeVar

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from autograder.errors import KitError
from autograder.grading.grade import import_harness

Item = TypeVar("Item")
Answer = TypeVar("Answer")

MOST_JOBS = 60  # Windows can't wait for more at once
STOPS = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)]


def core_count() -> int:
    return len(_own_cores()) or os.cpu_count() or 1


def _own_cores() -> list[int]:
    return sorted(os.sched_getaffinity(0)) if sys.platform == "linux" else []


def chunks(items: Sequence[Item], most: int = 48) -> list[list[Item]]:
    """Big enough to share a start-up, then smaller, to keep every core busy to the end."""
    parts, start = [], 0
    least = min(4, most, 1 + len(items) // (10 * core_count()))
    while start < len(items):
        size = max(least, min(most, (len(items) - start) * 5 // (6 * core_count())))
        parts.append(list(items[start : start + size]))
        start += size
    return parts


def on_all_cores(
    work: Callable[[list[Item]], Answer],
    parts: list[list[Item]],
    label: str,
    jobs: int | None,
    instead: Callable[[Item, str], Answer] | None = None,
) -> Iterator[Answer]:
    """`work(part)` for each part, in the order that they finish. The bar counts items.

    Each part gets a process, so none can take the others down. With `instead`, a part that fails
    is tried again item by item, and `instead(item, why)` answers for an item that fails alone.
    """
    waiting, most = deque(parts), min(jobs or core_count(), MOST_JOBS)
    with _bar(label, sum(map(len, parts))) as advance, _crew() as crew:
        # A judge and its workers take turns, which is much cheaper on one core than across two.
        crew.cores = _own_cores() if most == core_count() <= len(parts) else []
        while waiting or crew.running:
            while waiting and len(crew.running) < most:
                crew.start(work, waiting.popleft())
            advance(0)
            for part, answer, why in crew.finished(seconds=0.5):
                if why and not instead:
                    raise KitError(why)
                if why and len(part) > 1:
                    waiting.extend([item] for item in part)
                else:
                    advance(len(part))
                    yield instead(part[0], why) if instead and why else answer


class Crew:
    """The processes at work. All their temporary files are in `folder`."""

    def __init__(self, folder: str) -> None:
        self.folder = folder
        self.context: Any = multiprocessing.get_context(
            "fork" if sys.platform == "linux" else "spawn"
        )
        if sys.platform == "linux":
            import_harness()
        self.cores: list[int] = []  # free ones, if each process is to keep to one
        self.running: dict[Any, tuple[Any, list[Any], list[int]]] = {}

    def start(self, work: Callable[[list[Item]], Any], part: list[Item]) -> None:
        ours, theirs = self.context.Pipe(duplex=False)
        core, self.cores = self.cores[:1], self.cores[1:]
        arguments = (work, part, self.folder, core, ours, theirs)
        process = self.context.Process(target=_do_part, args=arguments)
        self.running[ours] = process, part, core
        with theirs:
            process.start()

    def finished(self, seconds: float) -> Iterator[tuple[list[Any], Any, str]]:
        """Parts that are over, each with its answer or why there is none."""
        ready: list[Any] = wait(list(self.running), seconds)
        for pipe in ready:
            process, part, core = self.running[pipe]
            try:
                answer, why = pipe.recv()
            except (EOFError, OSError):
                answer, why = None, "A grading process was killed. Run again, with fewer --jobs."
            process.join()
            pipe.close()
            del self.running[pipe]
            self.cores += core
            yield part, answer, why

    def stop(self) -> None:
        started = [process for process, *_ in self.running.values() if process.pid]
        for process in started:
            process.terminate()
        for process in started:
            process.join(15)
            process.kill()


@contextlib.contextmanager
def _crew() -> Iterator[Crew]:
    handlers = _stop_once()
    try:
        crew = Crew(tempfile.mkdtemp(prefix="racko-kit-"))
        try:
            os.chmod(crew.folder, 0o711)  # each student's user must get through to their own copy
            yield crew
        finally:
            crew.stop()
            # Whatever a student left there must not cost the class its results.
            with contextlib.suppress(OSError, RecursionError):
                shutil.rmtree(crew.folder, ignore_errors=True)
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)


@contextlib.contextmanager
def _bar(label: str, total: int) -> Iterator[Callable[[int], None]]:
    console = Console(stderr=True)
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    quiet = not console.is_terminal or not label
    # Refreshed by hand, since a process with a second thread can't fork safely.
    progress = Progress(*columns, console=console, disable=quiet, auto_refresh=False)
    bar = progress.add_task(label, total=total)
    with contextlib.nullcontext() if quiet else progress:
        yield lambda count: progress.update(bar, advance=count, refresh=True)


def _stop_once() -> dict[int, Any]:
    """Any request to stop acts like Ctrl-C, and a second one can't cut the tidying short."""
    stopping = False

    def stop(number: int, frame: object) -> None:
        nonlocal stopping
        if not stopping:
            stopping = True
            raise KeyboardInterrupt

    heeded = [number for number in STOPS if signal.getsignal(number) != signal.SIG_IGN]  # nohup
    return {number: signal.signal(number, stop) for number in heeded}


def _do_part(
    work: Callable[[list[Item]], Any],
    part: list[Item],
    folder: str,
    core: list[int],
    other_end: Any,
    pipe: Any,
) -> None:
    with contextlib.suppress(KeyboardInterrupt, BrokenPipeError):
        _stop_once()
        other_end.close()  # or, if the parent were killed, a long answer would wait for ever
        tempfile.tempdir = folder
        if core and sys.platform == "linux":
            with contextlib.suppress(OSError):
                os.sched_setaffinity(0, core)
                os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))  # finish each turn
        try:
            reply = work(part), ""
        except KitError as error:
            reply = None, str(error)
        except Exception as error:
            if os.environ.get("RACKO_KIT_DEBUG"):
                traceback.print_exc()
            reply = None, f"{type(error).__name__}: {error}"
        pipe.send(reply)

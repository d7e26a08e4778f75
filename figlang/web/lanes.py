"""A bounded queue of work that reports as it goes, and that a visitor can stop."""

import asyncio
import threading
from collections.abc import AsyncIterator, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any

from figlang.core.errors import FiglangError

Report = Callable[[Any], None]


class Busy(FiglangError):
    """Every place in the queue is taken."""


class _Abandoned(BaseException):
    """Raised in a job's own thread, to end it at its next report. Like a keyboard interrupt, it is no error."""


class Job:
    """Work that has a place in a lane. Make it, read it and stop it on the event loop."""

    def __init__(self, workers: ThreadPoolExecutor, work: Callable[[Report], None]) -> None:
        self._loop = asyncio.get_running_loop()
        self._reports: asyncio.Queue[Any] = asyncio.Queue()
        self._is_abandoned = False
        self.future = workers.submit(self._run, work)

    async def reports(self) -> AsyncIterator[Any]:
        while (report := await self._reports.get()) is not None:
            yield report

    def stop(self, last_report: Any = None) -> None:
        self._is_abandoned = True
        self.future.cancel()
        self._reports.put_nowait(last_report)
        self._reports.put_nowait(None)

    def _run(self, work: Callable[[Report], None]) -> None:
        with suppress(_Abandoned):
            work(self._report)
            self._report(None)

    def _report(self, report: Any) -> None:
        if self._is_abandoned or self._loop.is_closed():
            raise _Abandoned
        self._loop.call_soon_threadsafe(self._reports.put_nowait, report)


class Lane:
    """`places` counts jobs running and waiting. A stopped job keeps its place until its thread has let go."""

    def __init__(self, workers: int, places: int) -> None:
        self._workers = ThreadPoolExecutor(workers)
        self._places = threading.Semaphore(places)

    def start(self, work: Callable[[Report], None]) -> Job:
        if not self._places.acquire(blocking=False):
            raise Busy("Too many people are waiting just now. Try again in a minute.")
        job = Job(self._workers, work)
        job.future.add_done_callback(lambda _: self._places.release())
        return job

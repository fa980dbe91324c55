"""Interrupts the main thread once the process has computed for long enough."""

from __future__ import annotations

import signal
import sys
from contextlib import contextmanager
from typing import Callable, Iterator

Handler = Callable[[int, object], None]

if sys.platform == "win32":
    import threading
    import time

    @contextmanager
    def cpu_timer(seconds: float, handler: Handler) -> Iterator[None]:
        """Windows has no timer for CPU time, so a thread watches the clock."""
        deadline = time.process_time() + seconds
        finished = threading.Event()

        def watch() -> None:
            while not finished.wait(0.05):
                if time.process_time() > deadline:
                    signal.raise_signal(signal.SIGBREAK)
                    return

        signal.signal(signal.SIGBREAK, handler)
        watcher = threading.Thread(target=watch, daemon=True)
        watcher.start()
        try:
            yield
        finally:
            finished.set()
            watcher.join()

else:

    @contextmanager
    def cpu_timer(seconds: float, handler: Handler) -> Iterator[None]:
        signal.signal(signal.SIGPROF, handler)
        signal.setitimer(signal.ITIMER_PROF, seconds)
        try:
            yield
        finally:
            signal.setitimer(signal.ITIMER_PROF, 0)

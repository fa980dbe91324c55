"""Lets `multiprocessing` work in every sandbox, and in the same way on every machine.

Without namespaces, a program has no shared memory for its locks, and may not send a signal even to
its own children. Pipes stand in for both.
"""

import contextlib
import importlib
import multiprocessing.heap
import os
import select
import sys
import threading
import time

CORES = 2
RECURSIVE_LOCK = 0


class PipeSemaphore:
    """A semaphore whose value is the number of bytes that wait in a pipe."""

    SEM_VALUE_MAX = 32767

    def __init__(self, kind: int, value: int, maxvalue: int, name: str, unlink: bool) -> None:
        self.kind = kind
        self.maxvalue = maxvalue
        self.name = None
        self.handle, self.writer = os.pipe()
        self.depth = 0
        self.owner = 0
        os.set_blocking(self.handle, False)
        os.write(self.writer, bytes(value))

    def acquire(self, block: bool = True, timeout: "float | None" = None) -> bool:
        if self.kind == RECURSIVE_LOCK and self._is_mine():
            self.depth += 1
            return True
        deadline = None if timeout is None else time.monotonic() + timeout
        while True:
            with contextlib.suppress(BlockingIOError):
                os.read(self.handle, 1)
                self.depth += 1
                self.owner = threading.get_ident()
                return True
            time_left = None if deadline is None else deadline - time.monotonic()
            if not block or (time_left is not None and time_left <= 0):
                return False
            select.select([self.handle], [], [], time_left)

    def release(self) -> None:
        self.depth -= 1
        if self.kind != RECURSIVE_LOCK or self.depth == 0:
            os.write(self.writer, bytes(1))

    def __enter__(self) -> bool:
        return self.acquire()

    def __exit__(self, *exception: object) -> None:
        self.release()

    def _count(self) -> int:
        return self.depth

    def _is_mine(self) -> bool:
        return self.depth > 0 and self.owner == threading.get_ident()

    def _get_value(self) -> int:
        import fcntl
        import termios

        return int.from_bytes(fcntl.ioctl(self.handle, termios.FIONREAD, bytes(4)), sys.byteorder)

    def _is_zero(self) -> bool:
        return self._get_value() == 0

    def _after_fork(self) -> None:
        self.depth = 0


def end_children_through_pipes() -> None:
    """Gives each child a thread that ends it when its parent writes to a pipe."""
    pipes: dict[int, int] = {}
    real_fork = os.fork

    def wait_for_signal(reader: int) -> None:
        signal = os.read(reader, 1)
        if signal:
            os._exit(128 + signal[0])

    def fork() -> int:
        reader, writer = os.pipe()
        child = real_fork()
        if child == 0:
            threading.Thread(target=wait_for_signal, args=[reader], daemon=True).start()
        else:
            pipes[child] = writer
        return child

    def kill(child: int, signal: int) -> None:
        if child in pipes:
            os.write(pipes[child], bytes([signal]))

    real_kill = os.kill

    def kill_if_refused(process: int, signal: int) -> None:
        try:
            real_kill(process, signal)
        except PermissionError:
            kill(process, signal)

    replace(os, "fork", fork)
    replace(os, "kill", kill_if_refused)


def replace(owner: object, name: str, value: object) -> None:
    setattr(owner, name, value)


def set_up() -> None:
    for name in ["cpu_count", "process_cpu_count"]:
        replace(os, name, lambda: CORES)
    if sys.platform != "linux":
        return
    importlib.import_module("multiprocessing.popen_fork")
    # From Python 3.14 the default is a server, which would need a socket.
    contexts = multiprocessing.context
    replace(vars(contexts)["_default_context"], "_default_context", contexts.ForkContext())
    if os.environ.get("GRADER_SANDBOX") != "namespaces":
        replace(importlib.import_module("_multiprocessing"), "SemLock", PipeSemaphore)
        replace(multiprocessing.heap.Arena, "_dir_candidates", [])
        end_children_through_pipes()

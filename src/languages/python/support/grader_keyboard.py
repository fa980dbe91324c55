"""Types the program's input a line at a time, on systems where the sandbox cannot.

As the sandbox would, it writes a marker to stdout whenever a line is asked for.
"""

import io
import os
import sys


class TypedInput(io.RawIOBase):
    def __init__(self, source: io.BufferedReader, marker: bytes) -> None:
        self._source = source
        self._marker = marker
        self._is_at_start_of_line = True

    def readable(self) -> bool:
        return True

    def fileno(self) -> int:
        return 0

    def readinto(self, buffer: memoryview) -> int:  # type: ignore[override]
        piece = self._source.readline(len(buffer))
        if piece and self._is_at_start_of_line:
            os.write(1, self._marker)
        self._is_at_start_of_line = piece.endswith(b"\n")
        buffer[: len(piece)] = piece
        return len(piece)


def set_up(marker: bytes) -> None:
    typed = TypedInput(open(0, "rb", closefd=False), marker)
    sys.stdin = io.TextIOWrapper(io.BufferedReader(typed), "utf-8", sys.stdin.errors, newline="\n")

"""Takes the grader's orders, and sends it messages. `frames.rs` describes their form."""

from __future__ import annotations

import json
import opcode
import os
import sys
from types import TracebackType
from typing import Any, Iterator

HOST_FOLDER = os.path.dirname(os.path.abspath(__file__))
CODE_FOLDER = os.path.dirname(HOST_FOLDER)
WORKING_FOLDER = os.getcwd()
MARKER_LENGTH = 16
MAX_FRAMES = 40
MAX_TEXT_CHARS = 20_000
TESTS_FOLDER = ".grader/tests/"

# This has the path below the code folder of each file that was copied, by the copy's full path.
ORIGINALS: dict[str, str] = {}


class Channel:
    """Writes to a copy of stdout, which stays in place whatever the program does to its own."""

    def __init__(self) -> None:
        self._marker = sys.stdin.buffer.read(MARKER_LENGTH)
        self.orders: dict[str, Any] = json.loads(sys.stdin.buffer.readline())
        self._printed = sys.stdout
        self._stream = os.fdopen(os.dup(1), "wb")
        self._encode = json.JSONEncoder(ensure_ascii=False).encode
        self.send("started")

    def send(self, message: object) -> None:
        if not self._printed.closed:
            self._printed.flush()
        body = self._encode(message).encode(errors="replace")
        self._stream.write(self._marker + b"J" + len(body).to_bytes(8, "big") + body)
        self._stream.flush()


def levels_of(error: BaseException) -> Iterator[TracebackType]:
    """Gives each level of the traceback, outermost first."""
    level = error.__traceback__
    while level:
        yield level
        level = level.tb_next


def own_path(file_name: str) -> str | None:
    """Returns the path of a student's or a course's file, and None for any other."""
    file_name = os.path.normpath(file_name)
    if file_name in ORIGINALS:
        return ORIGINALS[file_name]
    if file_name.startswith(CODE_FOLDER + os.sep) and os.path.dirname(file_name) != HOST_FOLDER:
        return os.path.relpath(file_name, CODE_FOLDER).replace(os.sep, "/")
    return None


def is_students(file_name: str) -> bool:
    path = own_path(file_name)
    return path is not None and not path.startswith(TESTS_FOLDER)


def text_of(value: object, convert: Any = str) -> str:
    """The student's own `__str__` or `__repr__` may be what is broken."""
    try:
        return str(convert(value))[:MAX_TEXT_CHARS]
    except Exception:
        return f"<{type(value).__name__} object>"


def describe(error: BaseException) -> dict[str, Any]:
    """Returns an exception in the form of the grader's `Thrown`."""
    frames = []
    is_explicit = False
    for level in levels_of(error):
        code = level.tb_frame.f_code
        path = own_path(code.co_filename)
        instruction = opcode.opname[code.co_code[level.tb_lasti]]
        is_explicit = path is not None and instruction == "RAISE_VARARGS"
        if path is not None:
            frames.append({"file": path, "line": level.tb_lineno or 0, "method": code.co_name})
    # The ends of a deep stack show both where it began and where it ended.
    del frames[MAX_FRAMES // 2 : -MAX_FRAMES // 2]
    types = type(error).__mro__
    # A KeyError would put quotes around a message that it was given.
    has_plain_message = is_explicit and isinstance(error, KeyError) and len(error.args) == 1
    message = text_of(error.args[0] if has_plain_message else error)
    return {
        "name": type(error).__name__,
        "type_names": [kind.__name__ for kind in types]
        + [f"{kind.__module__}.{kind.__name__}" for kind in types],
        "message": message.replace(CODE_FOLDER + os.sep, "").replace(WORKING_FOLDER + os.sep, ""),
        "frames": frames[::-1],
        "is_explicit": is_explicit,
    }

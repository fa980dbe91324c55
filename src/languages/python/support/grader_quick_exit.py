"""Ends a fork without taking Python apart, where nobody could tell the difference.

Taking it apart touches every object, so a fork would copy most of its template's memory. That costs
more than a beginner's program does. It is skipped only if the program ran to its last line, and has
left nothing that acts when it is destroyed, such as an open file.
"""

import atexit
import gc
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import FrameType

# Each instruction is two bytes, and an empty module ends with the one that returns.
RETURN_INSTRUCTION = compile("", "", "exec").co_code[-2]

# Looking through more objects than this would take time and memory that count against the program.
MAX_MEMORY_BLOCKS = 100_000

main_frames: "list[FrameType]" = []


def note_main_frame(frame: "FrameType", _event: str, _argument: object) -> None:
    if frame.f_globals is vars(sys.modules["__main__"]):
        sys.settrace(None)
        main_frames.append(frame)


def has_run_to_its_end() -> bool:
    # The frame is let go here, since it would keep the program's variables alive in a slow exit.
    frame = main_frames.pop()
    return frame.f_code.co_code[frame.f_lasti] == RETURN_INSTRUCTION


def finish() -> None:
    exit_if_nothing_is_left()
    # The program's variables are in a dictionary that the template made. While that is frozen, they
    # might never be destroyed, and a file that was left open would not be written.
    gc.unfreeze()


def exit_if_nothing_is_left() -> None:
    if not (main_frames and has_run_to_its_end()):
        return
    streams = [sys.stdout, sys.stderr]
    if streams[0] is not sys.__stdout__ or streams[1] is not sys.__stderr__:
        return
    if sys.getallocatedblocks() > MAX_MEMORY_BLOCKS:
        return
    # The template's own objects are frozen, and are not listed.
    if any(hasattr(kind, "__del__") for kind in set(map(type, gc.get_objects()))):
        return
    try:
        for stream in streams:
            stream.flush()
    except (OSError, ValueError):
        return
    os._exit(0)


def set_up() -> None:
    # Exit handlers run in reverse order, so a quick exit would skip any that is there already.
    if atexit._ncallbacks() == 0:
        sys.settrace(note_main_frame)
    atexit.register(finish)

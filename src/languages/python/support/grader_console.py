"""Keeps a program from the terminal of whoever runs the grader, as a confining sandbox does."""

import getpass
import os
import sys
import warnings


def fail_as_an_unknown_command(command: object) -> int:
    return 127 << 8


def set_up() -> None:
    # A password is then read from stdin, as any other input is.
    vars(getpass)["getpass"] = vars(getpass)["fallback_getpass"]
    warnings.simplefilter("ignore", getpass.GetPassWarning)
    # `pause` and `cls` would print, and take input. Linux has no such commands.
    if sys.platform.startswith("win"):
        vars(os)["system"] = fail_as_an_unknown_command

"""Lays out the working folder, and runs a course's tests in it with their own framework."""

from __future__ import annotations

import importlib
import json
import os
import shutil
import site
import sys
from typing import Any

from grader_channel import CODE_FOLDER, HOST_FOLDER, ORIGINALS, WORKING_FOLDER, Channel
from grader_reporting import Reporter


def copy_files(plan: dict[str, Any]) -> None:
    for path, original in plan["copies"].items():
        copy = os.path.normpath(os.path.join(WORKING_FOLDER, path))
        os.makedirs(os.path.dirname(copy), exist_ok=True)
        shutil.copyfile(os.path.join(CODE_FOLDER, original), copy)
        ORIGINALS[copy] = original


def open_path(plan: dict[str, Any], code_folders: list[str]) -> None:
    """Lets modules be found as they would be by hand, and then in any folder of the submission."""
    first = [os.path.dirname(os.path.join(WORKING_FOLDER, path)) for path in plan["tests"]]
    sys.path[:0] = dict.fromkeys([*first, WORKING_FOLDER])
    last = sorted({os.path.dirname(copy) for copy in ORIGINALS}, key=lambda path: (len(path), path))
    sys.path.extend(last + code_folders)
    # A course may ask for a `queue.py`, and the framework has imported the library's by now.
    for path, original in plan["copies"].items():
        if original in plan["imported"] and "/" not in path:
            sys.modules.pop(path[: -len(".py")], None)
    # A test may start the program in another process, and from another folder.
    os.environ["PYTHONPATH"] = HOST_FOLDER


def main(channel: Channel) -> None:
    with open(os.path.join(HOST_FOLDER, "plan.json"), encoding="utf-8") as file:
        plan = json.load(file)
    # Until the framework is imported, none of the student's files may be found in its place.
    code_folders = [path for path in sys.path if is_in_code_folder(path)]
    sys.path[:] = [path for path in sys.path if path not in code_folders]
    if channel.orders["extra_folder"]:
        site.addsitedir(channel.orders["extra_folder"])
    names = ["grader_doctest"] if plan["examples"] else []
    if plan["tests"]:
        names.insert(0, "grader_pytest" if plan["uses_pytest"] else "grader_unittest")
    try:
        runners = [importlib.import_module(name) for name in names]
    except ModuleNotFoundError as error:
        cause = f"the tests need {error.name}, which is not installed for {sys.executable}"
        channel.send(
            {"fault": f"{cause}. Install it with `{sys.executable} -m pip install pytest`"}
        )
        return
    copy_files(plan)
    reporter = Reporter(channel, lambda: open_path(plan, code_folders))
    for runner in runners:
        runner.run(plan, reporter)


def is_in_code_folder(path: str) -> bool:
    path = os.path.abspath(path) + os.sep
    return path.startswith(CODE_FOLDER + os.sep) and not path.startswith(HOST_FOLDER + os.sep)


if __name__ == "__main__":
    main(Channel())
    # Threads that the student's code has left running must not keep the process alive.
    os._exit(0)

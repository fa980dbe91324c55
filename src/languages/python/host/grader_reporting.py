"""What the runners of all three frameworks share: importing test files, and reporting results."""

from __future__ import annotations

import sys
from contextlib import contextmanager, suppress
from typing import Any, Callable, Iterator

from grader_channel import Channel
from grader_loading import Loading, import_definitions_early
from grader_missing import MissingNames

# A student's code could make every test pass by replacing one of these.
WATCHED = {
    "unittest": ["TestCase"],
    "doctest": ["OutputChecker", "DocTestRunner"],
    "pytest": [""],
    "math": [""],
}


class Reporter:
    def __init__(self, channel: Channel, open_path: Callable[[], None]) -> None:
        self.args: list[str] = channel.orders["args"]
        self._channel = channel
        self._open_path = [open_path]
        wanted = channel.orders["wanted"]
        self._wanted = None if wanted is None else {tuple(test_id) for test_id in wanted}
        self._loading = Loading(channel.orders["cpu_seconds"])
        self._watched = watched_functions()
        self._missing = MissingNames()
        self._files_to_scan: set[str] = set()

    def is_wanted(self, test_id: list[str]) -> bool:
        return self._wanted is None or tuple(test_id) in self._wanted

    def has_wanted_tests(self, file: str) -> bool:
        """A file that has ended one process while it was imported is left alone by the next."""
        return self._wanted is None or any(test_id[0] == file for test_id in self._wanted)

    @contextmanager
    def importing(self) -> Iterator[None]:
        """Test files are imported within this. A script that a test imports is run whole."""
        while self._open_path:
            self._open_path.pop()()
        try:
            with self._loading.active(), self._missing.allowed():
                yield
                while self._files_to_scan:
                    # The test that has the import will meet the error again, and report it.
                    with suppress(Exception):
                        import_definitions_early(self._files_to_scan.pop())
        finally:
            self._channel.send({"loaded": self._loading.skipped})

    def begin_group(self, group_id: list[str]) -> None:
        self._files_to_scan.update(path for path in group_id[:1] if path.endswith(".py"))
        test = {"id": group_id, "name": "".join(group_id[-1:]), "title": "", "groups": []}
        self._channel.send({"begin": {"test": test, "is_group": True}})

    def begin_test(self, test_id: list[str], name: str, title: str = "") -> None:
        """The id has the test's file, then any classes that it is in, and then the test itself."""
        stem = test_id[0].rpartition("/")[2].rpartition(".")[0]
        test = {"id": test_id, "name": name, "title": title, "groups": [stem, *test_id[1:-1]]}
        self._channel.send({"begin": {"test": test, "is_group": False}})

    def end(self, test_id: list[str], outcome: object = "Passed", is_test: bool = False) -> None:
        if is_test and outcome == "Passed":
            needed = self._missing.needed_by(test_id[-1].partition("[")[0])
            outcome = {"Missing": {"Name": needed}} if needed else outcome
        for owner, name, function in self._watched if is_test and outcome == "Passed" else []:
            if vars(owner).get(name) is not function:
                outcome = failure(f"The code has replaced `{name}`, which the tests rely on.")
        self._channel.send({"end": {"id": test_id, "outcome": outcome}})


def failure(message: str) -> object:
    thrown = {"name": "", "type_names": [], "message": message, "frames": [], "is_explicit": False}
    return {"Failed": {"thrown": thrown, "compared": None}}


def watched_functions() -> list[tuple[Any, str, object]]:
    found = []
    for module_name, class_names in WATCHED.items():
        module = sys.modules.get(module_name)
        for class_name in class_names if module else []:
            owner = getattr(module, class_name) if class_name else module
            found += [(owner, name, each) for name, each in vars(owner).items() if callable(each)]
    return found

"""Runs tests with unittest."""

from __future__ import annotations

import importlib.util
import itertools
import os
import sys
import unittest
from typing import Any, Iterator

from grader_channel import WORKING_FOLDER
from grader_failures import outcome_of
from grader_reporting import Reporter


def run(plan: dict[str, Any], reporter: Reporter) -> None:
    for path in filter(reporter.has_wanted_tests, plan["tests"]):
        reporter.begin_group([path])
        try:
            with reporter.importing():
                found = unittest.defaultTestLoader.loadTestsFromModule(import_file(path))
        except unittest.SkipTest:
            reporter.end([path], "Skipped")
            continue
        except BaseException as error:
            reporter.end([path], outcome_of(error))
            continue
        result = Result(path, reporter)
        tests = [test for test in flattened(found) if reporter.is_wanted(result.id_of(test))]
        classes = [ClassOfTests(group) for _, group in itertools.groupby(tests, key=type)]
        unittest.TestSuite(classes).run(result)
        reporter.end([path], result.outcome_of_file)


def import_file(path: str) -> Any:
    full_path = os.path.join(WORKING_FOLDER, path)
    is_in_package = os.path.exists(os.path.join(os.path.dirname(full_path), "__init__.py"))
    name = path[: -len(".py")].replace("/", ".") if is_in_package else os.path.basename(path)[:-3]
    spec = importlib.util.spec_from_file_location(name, full_path)
    assert spec and spec.loader
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def flattened(suite: Any) -> Iterator[Any]:
    for each in suite:
        yield from flattened(each) if isinstance(each, unittest.TestSuite) else [each]


class ClassOfTests(unittest.TestSuite):
    """Lets a failure in `setUpClass` be laid to the tests of that class alone."""

    def run(self, result: Any, debug: bool = False) -> Any:
        class_id = result.id_of(next(iter(self)))[:-1]
        result.outcome_of_class = "Passed"
        result.reporter.begin_group(class_id)
        super().run(result, debug)
        result.reporter.end(class_id, result.outcome_of_class)
        return result


class Result(unittest.TestResult):
    def __init__(self, path: str, reporter: Reporter) -> None:
        super().__init__()
        self.reporter = reporter
        self.outcome_of_file: object = "Passed"
        self.outcome_of_class: object = "Passed"
        self._path = path
        self._outcome: object = "Passed"

    def id_of(self, test: Any) -> list[str]:
        class_name = type(test).__name__
        return [self._path, class_name, test.id().rpartition(f"{class_name}.")[2]]

    def startTest(self, test: Any) -> None:
        self._outcome = "Passed"
        self.reporter.begin_test(self.id_of(test), self.id_of(test)[-1])

    def stopTest(self, test: Any) -> None:
        self.reporter.end(self.id_of(test), self._outcome, is_test=True)

    def _record(self, test: Any, outcome: object) -> None:
        # What fails outside a test comes as a stand-in that is named after the fixture.
        if test.id().startswith("setUpModule"):
            self.outcome_of_file = outcome
        elif test.id().startswith("setUpClass"):
            self.outcome_of_class = outcome
        elif self._outcome in ("Passed", "Skipped"):
            self._outcome = outcome

    def addError(self, test: Any, err: Any) -> None:
        self._record(test, outcome_of(err[1]))

    addFailure = addError

    def addSubTest(self, test: Any, subtest: Any, err: Any) -> None:
        if err:
            self.addError(test, err)

    def addSkip(self, test: Any, reason: str) -> None:
        self._record(test, "Skipped")

    def addExpectedFailure(self, test: Any, err: Any) -> None:
        self._record(test, "Skipped")

    def addUnexpectedSuccess(self, test: Any) -> None:
        self._record(test, "Skipped")

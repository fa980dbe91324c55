"""Runs tests with pytest, and follows them as a plugin."""

from __future__ import annotations

import io
import os
import sys
import tempfile
from contextlib import ExitStack
from typing import Any, Generator

import pytest
from grader_channel import WORKING_FOLDER
from grader_failures import outcome_of
from grader_reporting import Reporter, failure

# The plugins that are switched off keep files, reorder tests, or need the real stderr.
ARGUMENTS = (
    "--capture=no --tb=no --maxfail=0 --continue-on-collection-errors "
    "-p no:cacheprovider -p no:randomly -p no:faulthandler"
).split()

Wrapper = Generator[None, Any, None]


def run(plan: dict[str, Any], reporter: Reporter) -> None:
    files = [path for path in plan["tests"] if reporter.has_wanted_tests(path)]
    if not files:
        return
    settings = plan["settings"] or os.path.join(tempfile.gettempdir(), "pytest.ini")
    if not plan["settings"]:
        with open(settings, "w") as file:
            file.write("[pytest]\n")
    folders = [f"--rootdir={WORKING_FOLDER}", f"--confcutdir={WORKING_FOLDER}"]
    plugin = Plugin(reporter)
    status = pytest.main([*reporter.args, *ARGUMENTS, *folders, "-c", settings, *files], [plugin])
    if plugin.is_importing:
        # It gave up before any test, as it does if conftest.py fails.
        plugin.finish_importing(failure(plugin.complaints.getvalue() or f"pytest: {status}"))


def id_of(node: Any) -> list[str]:
    path, bracket, parameters = node.nodeid.partition("[")
    parts: list[str] = path.split("::")
    parts[-1] += bracket + parameters
    return parts


class Plugin:
    def __init__(self, reporter: Reporter) -> None:
        self.is_importing = False
        self.complaints = io.StringIO()
        self._reporter = reporter
        self._importing = ExitStack()
        self._stdout: Any = None
        self._outcome: object = "Passed"
        self._sides: Any = None

    @pytest.hookimpl(tryfirst=True)
    def pytest_load_initial_conftests(self) -> None:
        self._reporter.begin_group([])
        self._importing.enter_context(self._reporter.importing())
        self.is_importing = True
        sys.stderr = self.complaints

    def finish_importing(self, outcome: object) -> None:
        self._importing.close()
        self.is_importing = False
        self._reporter.end([], outcome)

    @pytest.hookimpl(tryfirst=True)
    def pytest_configure(self) -> None:
        """pytest prints its own report to whatever stdout is at this moment."""
        self._stdout, sys.stdout = sys.stdout, open(os.devnull, "w", encoding="utf-8")

    @pytest.hookimpl(tryfirst=True)
    def pytest_sessionstart(self) -> None:
        sys.stdout = self._stdout

    @pytest.hookimpl(hookwrapper=True)
    def pytest_make_collect_report(self, collector: Any) -> Wrapper:
        if not isinstance(collector, (pytest.Module, pytest.Class)):
            yield
            return
        self._reporter.begin_group(id_of(collector))
        report = (yield).get_result()
        outcome: object = "Skipped" if report.skipped else "Passed"
        if report.failed:
            error = report.call.excinfo.value
            is_wrapped = isinstance(error, pytest.Collector.CollectError) and error.__cause__
            outcome = outcome_of(error.__cause__ if is_wrapped else error)
        self._reporter.end(id_of(collector), outcome)

    def pytest_collection_modifyitems(self, items: list[Any]) -> None:
        # A test that is expected to fail says nothing about a student's work.
        counted = [item for item in items if not is_expected_to_fail(item)]
        items[:] = [item for item in counted if self._reporter.is_wanted(id_of(item))]

    def pytest_collection_finish(self) -> None:
        self.finish_importing("Passed")

    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtest_protocol(self, item: Any) -> Wrapper:
        self._outcome, self._sides = "Passed", None
        self._reporter.begin_test(id_of(item), item.name.partition("[")[0], item.name)
        interruption = (yield).excinfo
        if interruption:
            self._outcome = outcome_of(interruption[1])
        self._reporter.end(id_of(item), self._outcome, is_test=True)

    def pytest_assertrepr_compare(self, op: str, left: object, right: object) -> None:
        self._sides = (left, right) if op in ("==", "is") else None

    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtest_makereport(self, call: Any) -> Wrapper:
        report = (yield).get_result()
        if report.failed and self._outcome in ("Passed", "Skipped"):
            error = call.excinfo.value if call.excinfo else AssertionError(str(report.longrepr))
            is_assertion = isinstance(error, pytest.fail.Exception)
            self._outcome = outcome_of(error, is_assertion, self._sides)
            if is_assertion and str(error).startswith("Timeout"):
                self._outcome = "TimedOut"
        elif report.skipped and self._outcome == "Passed":
            self._outcome = "Skipped"


def is_expected_to_fail(item: Any) -> bool:
    return any(not mark.args or mark.args[0] for mark in item.iter_markers("xfail"))

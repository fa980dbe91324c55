"""Runs examples with doctest. Those in docstrings are run on the student's own module."""

from __future__ import annotations

import ast
import doctest
import importlib
import os
from typing import Any, Iterator

from grader_channel import CODE_FOLDER, TESTS_FOLDER, describe
from grader_failures import outcome_of
from grader_reporting import Reporter

DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


def run(plan: dict[str, Any], reporter: Reporter) -> None:
    flags = 0
    for name in reporter.args:
        flags |= doctest.OPTIONFLAGS_BY_NAME.get(name, 0)
    for path in filter(reporter.has_wanted_tests, plan["examples"]):
        reporter.begin_group([path])
        try:
            with reporter.importing():
                tests = tests_in(path, plan)
        except BaseException as error:
            reporter.end([path], outcome_of(error))
            continue
        for test in tests:
            test_id = [path, *test.name.split(".")]
            is_skipped = all(example.options.get(doctest.SKIP) for example in test.examples)
            if reporter.is_wanted(test_id) and not is_skipped:
                reporter.begin_test(test_id, test_id[-1], test.name)
                runner = Runner(path, flags)
                runner.run(test)
                reporter.end(test_id, runner.outcome, is_test=True)
        reporter.end([path])


def tests_in(path: str, plan: dict[str, Any]) -> list[doctest.DocTest]:
    with open(os.path.join(CODE_FOLDER, TESTS_FOLDER, path), "rb") as file:
        source = file.read()
    stem = os.path.splitext(os.path.basename(path))[0]
    parser = doctest.DocTestParser()
    if not path.endswith(".py"):
        import_students_modules(plan)
        return [parser.get_doctest(source.decode(), {"__name__": "__main__"}, stem, path, 0)]
    tree = ast.parse(source)
    names: dict[str, Any] = {"__name__": stem}
    is_students_module = any(os.path.basename(each) == f"{stem}.py" for each in plan["imported"])
    if is_students_module or any(isinstance(each, DEFINITIONS) for each in tree.body):
        names = vars(importlib.import_module(stem))
    else:
        import_students_modules(plan)
        exec(compile(tree, path, "exec"), names)
    return [
        parser.get_doctest(text, names, name or stem, path, line)
        for name, text, line in docstrings(tree, "")
    ]


def import_students_modules(plan: dict[str, Any]) -> None:
    """An example that imports one of these then gets its definitions, and none of its output."""
    for path, original in plan["copies"].items():
        if original in plan["imported"] and "/" not in path:
            importlib.import_module(path[: -len(".py")])


def docstrings(node: Any, name: str) -> Iterator[tuple[str, str, int]]:
    """Gives the name, the text and the line (counted from 0) of each docstring."""
    text = ast.get_docstring(node, clean=False)
    if text:
        yield name, text, node.body[0].lineno - 1
    for inner in node.body if isinstance(node, (ast.Module, ast.ClassDef)) else []:
        if isinstance(inner, DEFINITIONS):
            yield from docstrings(inner, f"{name}.{inner.name}".lstrip("."))


class Runner(doctest.DocTestRunner):
    """Keeps the first example that fails."""

    def __init__(self, path: str, flags: int) -> None:
        super().__init__(verbose=False, optionflags=flags | doctest.FAIL_FAST)
        self.outcome: Any = "Passed"
        self._path = path

    def _frame_of(self, test: doctest.DocTest, example: doctest.Example) -> dict[str, Any]:
        line = (test.lineno or 0) + example.lineno + 1
        return {"file": TESTS_FOLDER + self._path, "line": line, "method": ""}

    def report_failure(self, out: Any, test: Any, example: Any, got: str) -> None:
        thrown = describe(AssertionError())
        thrown["frames"] = [self._frame_of(test, example)]
        # The frames of a traceback are not compared, and would only show the framework's own.
        if example.exc_msg and got.startswith("Traceback"):
            expected, got = example.exc_msg, got.splitlines()[-1]
        else:
            expected = example.want.replace("<BLANKLINE>", "")
        compared = {"expected": expected.rstrip("\n"), "actual": got.rstrip("\n")[:20_000]}
        self.outcome = {"Failed": {"thrown": thrown, "compared": compared}}

    def report_unexpected_exception(self, out: Any, test: Any, example: Any, exc_info: Any) -> None:
        self.outcome = outcome_of(exc_info[1])
        if "Threw" in self.outcome:
            self.outcome["Threw"]["frames"].append(self._frame_of(test, example))

"""Turns what a test raised into the grader's `TestOutcome`."""

from __future__ import annotations

import ast
import re
from typing import Any

from grader_channel import describe, is_students, levels_of, own_path, text_of


def outcome_of(error: BaseException, is_assertion: bool = False, sides: Any = None) -> object:
    """`sides` has the two values that an assertion compared, in the order in which it has them."""
    thrown = describe(error)
    if not is_assertion and not isinstance(error, AssertionError):
        name = missing_name(error)
        return {"Missing": {"Name": name}} if name else {"Threw": thrown}
    # What follows the test's own message is the framework's account of the two sides.
    note = re.split(r"(?m)^assert ", thrown["message"])[0]
    for level in levels_of(error):
        variables = level.tb_frame.f_locals
        if level.tb_frame.f_code.co_name == "assertEqual" and "second" in variables:
            sides = variables["first"], variables["second"]
            note = text_of(variables["msg"] or "")
    compared = as_compared(sides, error) if sides else None
    if compared:
        thrown["message"] = note
    return {"Failed": {"thrown": thrown, "compared": compared}}


def missing_name(error: BaseException) -> str | None:
    files = [level.tb_frame.f_code.co_filename for level in levels_of(error)]
    if any(is_students(file) for file in files):
        return None
    message = text_of(error)
    if isinstance(error, NameError):
        found = re.match(r"name '(\w+)' is not defined", message)
        return found[1] if found else None
    found = re.match(r"module '.+' has no attribute '(\w+)'|cannot import name '(\w+)'", message)
    return (found[1] or found[2]) if found else None


def as_compared(sides: Any, error: BaseException) -> dict[str, str] | None:
    """Courses write an assertion either way round, so its source must show which is the answer."""
    operands = operands_of_assertion(error)
    left, right = [likeness_to_an_answer(each) for each in operands] if operands else (0, 0)
    if left == right:
        return None
    expected, actual = sides if left > right else sides[::-1]
    is_text = all(isinstance(each, str) for each in sides) and "\n" in expected + actual
    expected, actual = [text_of(each, str if is_text else repr) for each in (expected, actual)]
    return {"expected": expected, "actual": actual} if expected != actual else None


def operands_of_assertion(error: BaseException) -> list[ast.expr]:
    levels = [each for each in levels_of(error) if own_path(each.tb_frame.f_code.co_filename)]
    if not levels:
        return []
    line = levels[-1].tb_lineno
    with open(levels[-1].tb_frame.f_code.co_filename, "rb") as file:
        tree = ast.parse(file.read())
    for node in ast.walk(tree):
        if not isinstance(node, (ast.Assert, ast.Expr)):
            continue
        if node.lineno <= line <= (node.end_lineno or 0):
            check = node.test if isinstance(node, ast.Assert) else node.value
            if isinstance(check, ast.Compare) and len(check.comparators) == 1:
                return [check.left, check.comparators[0]]
            if isinstance(check, ast.Call) and len(check.args) > 1:
                return check.args[:2]
    return []


def likeness_to_an_answer(operand: ast.expr) -> int:
    nodes = list(ast.walk(operand))
    names = [node.id for node in nodes if isinstance(node, ast.Name)]
    names += [node.attr for node in nodes if isinstance(node, ast.Attribute)]
    words = " ".join(names).lower()
    if all(name.isupper() for name in names) or re.search("expect|want|approx", words):
        return 1
    return -1 if re.search("actual|result|output|got", words) else 0

"""Lets a test file be imported though the student lacks a name that it imports.

Only the tests that use the name then fail, where Python would fail the whole file.
"""

from __future__ import annotations

import ast
import builtins
import sys
from contextlib import contextmanager
from types import SimpleNamespace
from typing import Any, Iterator, NoReturn

from grader_channel import is_students, own_path


class Placeholder:
    """Stands for a missing name while test files are imported, as in a list of parameters."""

    def __init__(self, name: str) -> None:
        self._name = name

    def _refuse(self, *_args: object, **_keywords: object) -> NoReturn:
        raise NameError(f"name '{self._name}' is not defined")

    __call__ = __eq__ = __ne__ = __bool__ = __iter__ = __getitem__ = _refuse

    def __hash__(self) -> int:
        return hash(self._name)


class MissingNames:
    def __init__(self) -> None:
        self._real_import = builtins.__import__
        self._importers: list[dict[str, Any]] = []

    @contextmanager
    def allowed(self) -> Iterator[None]:
        builtins.__import__ = self._import
        try:
            yield
        finally:
            builtins.__import__ = self._real_import
            # From here on even a mention of the name fails, so no test can pass by a placeholder.
            for names in self._importers:
                for name in [name for name in names if type(names[name]) is Placeholder]:
                    del names[name]

    def _import(
        self, name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
    ) -> Any:
        module = self._real_import(name, globals, locals, fromlist, level)
        importer = (globals or {}).get("__file__") or ""
        is_from_test = fromlist and own_path(importer) and not is_students(importer)
        if not is_from_test or not is_students(vars(module).get("__file__") or ""):
            return module
        missing = [each for each in fromlist if each != "*" and not hasattr(module, each)]
        if not missing or not is_unguarded(importer, sys._getframe(1).f_lineno):
            return module
        self._importers.append(globals)
        names = {each: getattr(module, each, Placeholder(each)) for each in fromlist}
        return SimpleNamespace(**names)


def is_unguarded(path: str, line: int) -> bool:
    """An import within `try` is left to fail, since the file has its own plan for that."""
    with open(path, "rb") as file:
        statements = ast.parse(file.read()).body
    return any(
        isinstance(each, ast.ImportFrom) and each.lineno <= line <= (each.end_lineno or 0)
        for each in statements
    )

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

    def __init__(self, name: str, owner: MissingNames) -> None:
        self._name = name
        self._owner = owner

    def _refuse(self, *_args: object, **_keywords: object) -> NoReturn:
        raise NameError(f"name '{self._name}' is not defined")

    __eq__ = __ne__ = __bool__ = __iter__ = __getitem__ = _refuse

    def __call__(self, *_args: object, **_keywords: object) -> Placeholder:
        if not self._owner.is_importing:
            self._refuse()
        return self

    def __getattr__(self, attribute: str) -> Placeholder:
        # A framework looks for its own marks on everything in a file.
        if self._owner.is_importing or attribute.startswith("_"):
            raise AttributeError(attribute)
        self._refuse()

    def __hash__(self) -> int:
        return hash(self._name)


class MissingNames:
    def __init__(self) -> None:
        self.is_importing = False
        self._importers: list[dict[str, Any]] = []
        self._real_import = builtins.__import__
        # For each test file that lacks something, the names that it lacks, and its tree.
        self._lacking: list[tuple[set[str], ast.Module]] = []

    @contextmanager
    def allowed(self) -> Iterator[None]:
        self._real_import, builtins.__import__ = builtins.__import__, self._import
        self.is_importing = True
        try:
            yield
        finally:
            self.is_importing = False
            builtins.__import__ = self._real_import
            # From here on even a mention of the name fails.
            for names in self._importers:
                for name in [name for name in names if type(names[name]) is Placeholder]:
                    del names[name]

    def needed_by(self, test_name: str) -> str | None:
        """A test that expects any exception would pass by the NameError, so its source is read."""
        for missing, tree in self._lacking:
            needed = missing & names_reached_from(test_name, tree)
            if needed:
                return min(needed)
        return None

    def _import(
        self, name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
    ) -> Any:
        module = self._real_import(name, globals, locals, fromlist, level)
        importer = (globals or {}).get("__file__") or ""
        is_from_test = fromlist and own_path(importer) and not is_students(importer)
        if not is_from_test or not is_students(vars(module).get("__file__") or ""):
            return module
        missing = {each for each in fromlist if each != "*" and not hasattr(module, each)}
        if not missing:
            return module
        with open(importer, "rb") as file:
            tree = ast.parse(file.read())
        statement = unguarded_import(tree, sys._getframe(1).f_lineno)
        if statement is None:
            return module
        self._importers.append(globals)
        bound = {each.asname or each.name for each in statement.names if each.name in missing}
        self._lacking.append((bound, tree))
        names = {each: getattr(module, each, Placeholder(each, self)) for each in fromlist}
        return SimpleNamespace(**names)


def unguarded_import(tree: ast.Module, line: int) -> ast.ImportFrom | None:
    """An import within `try` is left to fail, since the file has its own plan for that."""
    for each in tree.body:
        if isinstance(each, ast.ImportFrom) and each.lineno <= line <= (each.end_lineno or 0):
            return each
    return None


def names_reached_from(function_name: str, tree: ast.Module) -> set[str]:
    """Returns the names in a function, and in the file's other functions that it names.

    Where several functions share a name, it is not known which is meant, and none is followed.
    """
    functions = [node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)]
    names: set[str] = set()
    pending, visited = [function_name], set()
    while pending:
        name = pending.pop()
        namesakes = [function for function in functions if function.name == name]
        if name in visited or len(namesakes) != 1:
            continue
        visited.add(name)
        for node in [node for statement in namesakes[0].body for node in ast.walk(statement)]:
            if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load):
                names.add(node.id)
                pending.append(node.id)
            elif isinstance(node, ast.Attribute):
                pending.append(node.attr)
    return names

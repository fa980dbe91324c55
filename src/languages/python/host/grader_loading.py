"""Imports a student's modules for their definitions, whatever else their files do.

A beginner's file often goes on to ask for input, print, or try its own functions out. Such a
module is run one statement at a time, with its output thrown away. A statement that asks for
input, exits, raises or does not end is given up on, and the rest of the file still runs.
"""

from __future__ import annotations
import __future__

import ast
import builtins
import importlib
import sys
import time
from contextlib import contextmanager
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import CodeType, ModuleType
from typing import Any, Iterator, NoReturn

from grader_channel import describe, is_students
from grader_timer import cpu_timer

MAX_DISCARDED_CHARS = 1_000_000
MAX_SKIPS_REPORTED = 8
DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
# The rewritten handlers find the exception below under this name among the built-ins.
GIVE_UP_NAME = "__give_up__"


class GiveUp(BaseException):
    """Ends one statement of a module. The message says what that statement did."""


class Loading:
    """The time during which modules are loaded in this way."""

    def __init__(self, cpu_seconds: float) -> None:
        self.skipped: list[dict[str, Any]] = []
        self.is_active = False
        self._cpu_seconds = cpu_seconds
        self._is_timing = False

    @contextmanager
    def active(self) -> Iterator[None]:
        streams = sys.stdin, sys.stdout, sys.stderr
        real_sleep = time.sleep

        def sleep(seconds: Any) -> None:
            if not self.is_active:
                real_sleep(seconds)

        stand_ins: list[Any] = [
            RefusingInput(sys.stdin, self),
            DiscardingOutput(sys.stdout, self),
            DiscardingOutput(sys.stderr, self),
        ]
        sys.stdin, sys.stdout, sys.stderr = stand_ins
        time.sleep = sleep
        setattr(builtins, GIVE_UP_NAME, GiveUp)
        sys.meta_path.insert(sys.meta_path.index(PathFinder), self)
        self.is_active = True
        try:
            yield
        finally:
            self.is_active = False
            sys.meta_path.remove(self)
            time.sleep = real_sleep
            sys.stdin, sys.stdout, sys.stderr = streams

    def find_spec(self, name: str, path: Any, target: object = None) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path)
        if spec and spec.origin and is_students(spec.origin):
            spec.loader = ForgivingLoader(name, spec.origin, self)
            return spec
        return None

    def run_statement(self, statement: ast.stmt, code: CodeType, names: dict[str, Any]) -> None:
        is_import = isinstance(statement, (ast.Import, ast.ImportFrom))
        try:
            with self._time_limit(is_wanted=not is_import):
                exec(code, names)
        except BaseException as error:
            skipped = describe(error)
            if isinstance(error, (GiveUp, SystemExit)):
                what = error if isinstance(error, GiveUp) else "ends the program"
                skipped.update(name=f"it {what}", message="")
            if len(self.skipped) < MAX_SKIPS_REPORTED:
                self.skipped.append(skipped)

    @contextmanager
    def _time_limit(self, is_wanted: bool) -> Iterator[None]:
        if not is_wanted or self._is_timing:
            yield
            return

        def give_up(_signal: int, _frame: object) -> NoReturn:
            # Further statements like this one should not each take as long.
            self._cpu_seconds = min(self._cpu_seconds, 0.2)
            raise GiveUp("takes too long")

        self._is_timing = True
        try:
            with cpu_timer(self._cpu_seconds, give_up):
                yield
        finally:
            self._is_timing = False


class ForgivingLoader(SourceFileLoader):
    def __init__(self, name: str, path: str, loading: Loading) -> None:
        super().__init__(name, path)
        self._loading = loading

    def exec_module(self, module: ModuleType) -> None:
        if not self._loading.is_active:
            super().exec_module(module)
            return
        source = self.get_data(self.path)
        tree = ast.parse(source, self.path)
        if b"except" in source:
            let_giving_up_through(tree)
        names = vars(module)
        defined: dict[str, object] = {}
        flags = 0
        for index, statement in enumerate(tree.body):
            is_bare_constant = isinstance(statement, ast.Expr) and isinstance(
                statement.value, ast.Constant
            )
            # By itself, any string would be taken for the module's docstring.
            if is_bare_constant and index > 0:
                continue
            part = ast.Module([statement], type_ignores=[])
            code = compile(part, self.path, "exec", flags, dont_inherit=True)
            flags |= code.co_flags & __future__.annotations.compiler_flag
            self._loading.run_statement(statement, code, names)
            if isinstance(statement, DEFINITIONS) and statement.name in names:
                defined[statement.name] = names[statement.name]
        # A line such as `median = median(marks)` must not cost the student their function.
        for name, definition in defined.items():
            if callable(definition) and not callable(names.get(name)):
                names[name] = definition


def let_giving_up_through(tree: ast.Module) -> None:
    """Without this, a loop that asks again after a bare `except:` would never end."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Try) and node.handlers:
            handler = ast.ExceptHandler(ast.Name(GIVE_UP_NAME, ast.Load()), None, [ast.Raise()])
            node.handlers.insert(0, ast.fix_missing_locations(ast.copy_location(handler, node)))


class StandIn:
    """A module may keep a stream for later, so this acts as the real one once loading is over."""

    def __init__(self, stream: Any, loading: Loading) -> None:
        self._stream = stream
        self._loading = loading

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)


class RefusingInput(StandIn):
    def _usable(self) -> Any:
        if self._loading.is_active:
            raise GiveUp("asks for input")
        return self._stream

    def read(self, *args: int) -> Any:
        return self._usable().read(*args)

    def readline(self, *args: int) -> Any:
        return self._usable().readline(*args)

    def readlines(self, *args: int) -> Any:
        return self._usable().readlines(*args)

    def __iter__(self) -> Any:
        return iter(self._usable())

    def __next__(self) -> Any:
        return next(self._usable())


class DiscardingOutput(StandIn):
    _discarded = 0

    def write(self, text: str) -> int:
        if not self._loading.is_active:
            return int(self._stream.write(text))
        self._discarded += len(text)
        if self._discarded > MAX_DISCARDED_CHARS:
            self._discarded = 0
            raise GiveUp("prints without end")
        return len(text)


def import_definitions_early(test_path: str) -> None:
    """Loads the modules from which a test takes functions or classes in the middle of its body.

    Any other import within a test is left to run its module whole, as a test of a script needs.
    """
    with open(test_path, "rb") as file:
        tree = ast.parse(file.read())
    for node in ast.walk(tree):
        if not isinstance(node, ast.ImportFrom) or node.level or not node.module:
            continue
        spec = None if node.module in sys.modules else PathFinder.find_spec(node.module)
        if spec and spec.origin and is_students(spec.origin):
            module = importlib.import_module(node.module)
            if not all(callable(getattr(module, each.name, None)) for each in node.names):
                del sys.modules[node.module]

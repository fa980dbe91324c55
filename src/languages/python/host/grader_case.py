"""Runs the statements of one case with the student's names in scope, and reports the last value."""

from __future__ import annotations

import ast
import importlib.util
import os
import re
import sys
from types import CodeType, ModuleType
from typing import Any

from grader_channel import CODE_FOLDER, Channel, describe, levels_of, own_path
from grader_loading import ForgivingLoader, Loading
from grader_values import VOID, ValueWriter

CASE_FILE = "<case>"


class Scope(dict):  # type: ignore[type-arg]
    """The case's own variables. Other names are looked up in the modules, which never see these."""

    def __init__(self, homes: dict[str, ModuleType], spellings: dict[str, list[str]]) -> None:
        super().__init__(__name__="__case__")
        self._homes = homes
        self._spellings = spellings

    def __missing__(self, name: str) -> object:
        module = self._homes[name]
        for spelling in [name, *self._spellings.get(name, [])]:
            if spelling in vars(module):
                return vars(module)[spelling]
        if module.__name__.rpartition(".")[2] == name:
            return module
        raise KeyError(name)


def load(relative_path: str, is_main: bool, loading: Loading) -> ModuleType:
    """Imports the file, unless another module has imported it already."""
    path = os.path.normpath(os.path.join(CODE_FOLDER, relative_path))
    for module in list(sys.modules.values()):
        if os.path.normpath(getattr(module, "__dict__", {}).get("__file__") or "") == path:
            return module
    name = os.path.basename(path)[: -len(".py")]
    sys.path.insert(0, os.path.dirname(path))
    sys.argv = [path]
    # `sitecustomize` has found out whether the main file is written to be part of a package.
    package = sys.modules["__main__"].__package__
    if package and is_main:
        importlib.import_module(package)
        name = f"{package}.{name}"
    loader = ForgivingLoader(name, path, loading)
    spec = importlib.util.spec_from_file_location(name, path, loader=loader)
    assert spec
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    loader.exec_module(module)
    return module


def is_own_class(kind: type) -> bool:
    file = getattr(sys.modules.get(kind.__module__), "__file__", None)
    return kind.__module__ == "__case__" or bool(file and own_path(file))


def accept_spellings(module: ModuleType, spellings: dict[str, list[str]]) -> None:
    """Lets each class of the module answer to the names that the rubric uses."""
    for kind in list(vars(module).values()):
        if spellings and isinstance(kind, type) and is_own_class(kind):
            if not hasattr(kind, "__getattr__"):
                kind.__getattr__ = other_spelling_finder(spellings)  # type: ignore[attr-defined]


def other_spelling_finder(spellings: dict[str, list[str]]) -> Any:
    def find(owner: object, name: str) -> object:
        present = [other for other in spellings.get(name, []) if other in dir(owner)]
        return object.__getattribute__(owner, present[0] if present else name)

    return find


def compiled(statement: str, is_last: bool) -> tuple[CodeType, bool]:
    """Returns the code of a statement, and whether it gives a value."""
    has_value = is_last and isinstance(ast.parse(statement).body[0], ast.Expr)
    return compile(statement, CASE_FILE, "eval" if has_value else "exec", 0, True), has_value


def missing_part(error: BaseException, own_classes: set[str]) -> object:
    """Tells an error of the case itself, which cannot find or call something, from the code's."""
    files = [level.tb_frame.f_code.co_filename for level in levels_of(error)]
    if any(own_path(file) for file in files) or CASE_FILE not in files[-2:]:
        return None
    message = str(error)
    name = re.match(r"name '(\w+)' is not defined|module '.+' has no attribute '(\w+)'", message)
    if isinstance(error, (NameError, AttributeError)) and name:
        return {"Name": name[1] or name[2]}
    attribute = re.match(r"(?:type object )?'(\w+)'(?: object)? has no attribute '(\w+)'", message)
    if isinstance(error, AttributeError) and attribute and attribute[1] in own_classes:
        return {"Member": {"class": attribute[1], "name": attribute[2]}}
    call = re.match(r"(?:(\w+)\.)?(\w+)\(\) (takes|missing|got)", message)
    if isinstance(error, TypeError) and call:
        owner, function = call[1], call[2]
        if owner in own_classes or function in own_classes:
            method = function if owner else "__init__"
            return {"Member": {"class": owner or function, "name": method}}
        if not owner and function != "__init__":
            return {"Name": function}
    return None


def run_case(channel: Channel) -> object:
    """Returns the message that says how the case ended."""
    orders = channel.orders
    texts = orders["statements"]
    try:
        statements = [compiled(text, index == len(texts)) for index, text in enumerate(texts, 1)]
    except SyntaxError as error:
        return {"fault": f"a case of the rubric is not valid Python: {error.msg}"}

    loading = Loading(orders["cpu_seconds"])
    homes: dict[str, ModuleType] = {}
    try:
        with loading.active():
            paths = orders["homes"]
            for name in sorted(paths, key=lambda name: paths[name] != orders["main"]):
                homes[name] = load(paths[name], paths[name] == orders["main"], loading)
                accept_spellings(homes[name], orders["spellings"])
        # The numbers must not depend on how many of them the module drew while it was loaded.
        if hasattr(sys.modules.get("random"), "_inst"):
            sys.modules["random"].seed(int(os.environ["GRADER_SEED"]))
        channel.send({"loaded": loading.skipped})

        scope = Scope(homes, orders["spellings"])
        for code, has_value in statements:
            channel.send("statement")
            value = eval(code, scope)
            if has_value:
                return {"returned": ValueWriter(is_own_class).message_for(value)}
        return {"returned": {"value": VOID, "instances": []}}
    except BaseException as error:
        defined = [value for module in homes.values() for value in vars(module).values()]
        classes = {each.__name__ for each in defined if isinstance(each, type)}
        missing = missing_part(error, classes)
        return {"missing": missing} if missing else {"raised": describe(error)}


def main() -> None:
    channel = Channel()
    channel.send(run_case(channel))
    # Threads that the student's code has left running must not keep the process alive.
    os._exit(0)

"""Writes a value as JSON, by what it holds. `scripts/running.rs` reads it.

None, truths, small whole numbers and strings stand for themselves. Anything else is a list of its
kind and its content.
"""

from __future__ import annotations

import sys
from collections import deque
from collections.abc import Iterable, Iterator, Mapping, MappingView, Set
from enum import Enum
from typing import Any, Callable

from grader_channel import text_of

MAX_DEPTH = 40
# A string counts as one part for each ten characters.
MAX_PARTS = 400_000
MAX_INT_BITS = 200_000
CUT_OFF = ["cut off", ""]
VOID = ["void", ""]


class ValueWriter:
    def __init__(self, is_own_class: Callable[[type], bool]) -> None:
        self._is_own_class = is_own_class
        self._parts_left = MAX_PARTS
        self._objects: list[object] = []
        self._indexes: dict[int, int] = {}

    def message_for(self, value: object) -> dict[str, Any]:
        root = self._write(value, 0)
        # Writing an object's fields may add objects to the list, and the loop reaches those too.
        instances = [self._instance(each) for each in self._objects]
        return {"value": root, "instances": instances}

    def _write(self, value: Any, depth: int) -> object:
        self._parts_left -= 1 + (len(value) // 10 if isinstance(value, str) else 0)
        if depth > MAX_DEPTH or self._parts_left < 0:
            return CUT_OFF
        if isinstance(value, Enum):
            return ["object", f"{type(value).__name__}.{value.name}"]
        if value is None or isinstance(value, (bool, str)):
            return value
        if isinstance(value, int):
            return whole_number(int(value))
        if isinstance(value, float):
            return ["float", repr(float(value))]
        if isinstance(value, complex):
            return ["complex", self._items([value.real, value.imag], depth)]
        for container in (list, tuple, deque, range):
            if isinstance(value, container):
                return [container.__name__, self._items(value, depth)]
        if self._is_own_class(type(value)) and not isinstance(value, (dict, set, frozenset)):
            return self._reference_to(value)
        if isinstance(value, Mapping):
            parts = (part for entry in value.items() for part in entry)
            return ["dict", self._items(parts, depth), text_of(value, repr)]
        if isinstance(value, Set):
            return ["set", self._items(value, depth)]
        if isinstance(value, MappingView):
            return [type(value).__name__, self._items(value, depth)]
        # The numbers and arrays of numpy count as the plain ones that they hold.
        if hasattr(type(value), "tolist"):
            return self._write(value.tolist(), depth + 1)
        if type(value).__name__ == "Decimal":
            return ["object", f"Decimal('{value.normalize():f}')"]
        text = text_of(value, repr)
        if isinstance(value, Iterator) or " at 0x" in text:
            return ["opaque", type(value).__name__]
        return ["object", text]

    def _items(self, items: Any, depth: int) -> list[object]:
        written = []
        for item in items:
            written.append(self._write(item, depth + 1))
            if self._parts_left < 0:
                break
        return written

    def _reference_to(self, value: object) -> object:
        if id(value) not in self._indexes:
            self._indexes[id(value)] = len(self._objects)
            self._objects.append(value)
        return ["instance", str(self._indexes[id(value)])]

    def _instance(self, value: object) -> dict[str, Any]:
        own_classes = [kind for kind in type(value).__mro__ if self._is_own_class(kind)]
        fields = dict(getattr(value, "__dict__", {}))
        for name in slots_of(own_classes):
            if hasattr(value, name):
                fields[name] = getattr(value, name)
        # A class with only a `__repr__` gives that to `str` too, so it passes for one with both.
        defines = {name for kind in own_classes for name in vars(kind)}
        return {
            "class": type(value).__name__,
            "has_own_text": "__str__" in defines,
            "text": text_of(value) if defines & {"__str__", "__repr__"} else None,
            "fields": [[name, self._write(field, 0)] for name, field in fields.items()],
        }


def slots_of(classes: Iterable[type]) -> list[str]:
    names = []
    for kind in classes:
        slots = vars(kind).get("__slots__", [])
        names += [slots] if isinstance(slots, str) else list(slots)
    return [name for name in names if not name.endswith("__")]


def whole_number(number: int) -> object:
    if -(2**63) <= number < 2**63:
        return number
    if number.bit_length() > MAX_INT_BITS:
        return CUT_OFF
    if hasattr(sys, "set_int_max_str_digits"):
        sys.set_int_max_str_digits(0)
    return ["int", str(number)]

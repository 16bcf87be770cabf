"""Keeps the import paths of 0.1.0 working, from the table in `moved.txt`."""

import sys
from collections.abc import Callable, Iterator
from importlib.machinery import ModuleSpec
from pathlib import Path
from pkgutil import resolve_name
from types import ModuleType
from typing import Any


def _in_full(name: str) -> str:
    is_outside = name.partition(".")[0] in ("activities", "api", "cli", "workflows")
    return name if is_outside else f"shortlist.{name}"


def _read() -> Iterator[tuple[str, list[str]]]:
    for line in Path(__file__).with_suffix(".txt").read_text().splitlines():
        if line and not line.startswith("#"):
            old, *new = line.split()
            package, _, modules = _in_full(old).rpartition(".")
            for module in modules.split(","):
                yield f"{package}.{module}", [one.replace("*", module) for one in new]


MOVES = dict(_read())
_PACKAGES = {module.rpartition(".")[0] for module in MOVES}
_REPLACED: dict[tuple[str, str], object] = {}


def _homes(module: str) -> Iterator[object]:
    return (resolve_name(_in_full(one)) for one in MOVES[module] if "=" not in one)


def _find(module: str, name: str) -> tuple[object, str]:
    """What holds this name of an old module today, and what it is called there."""
    name = dict(one.split("=") for one in MOVES[module] if "=" in one).get(name, name)
    for home in () if name.startswith("__") else _homes(module):
        if hasattr(home, name):
            return home, name
    raise AttributeError(f"module {module!r} has no attribute {name!r}")


def lookup(module: str) -> Callable[[str], Any]:
    """A `__getattr__` for a module that has stayed where it was, but has lost some names."""
    return lambda name: getattr(*_find(module, name))


class _OldModule(ModuleType):
    def __getattr__(self, name: str) -> Any:
        if name == "__all__":
            return [one for one in dir(self) if not one.startswith("_")]
        return getattr(*_find(self.__name__, name))

    def __setattr__(self, name: str, value: Any) -> None:
        """A program that replaces a function means to replace the one that is really called."""
        if name.startswith("__"):
            super().__setattr__(name, value)
        else:
            _REPLACED.setdefault((self.__name__, name), getattr(self, name))
            setattr(*_find(self.__name__, name), value)

    def __delattr__(self, name: str) -> None:
        """Mocking libraries undo a replacement this way."""
        setattr(*_find(self.__name__, name), _REPLACED.pop((self.__name__, name)))

    def __dir__(self) -> list[str]:
        renamed = [one.partition("=")[0] for one in MOVES[self.__name__] if "=" in one]
        return [*renamed, *(name for home in _homes(self.__name__) for name in dir(home))]


class _Finder:
    """Comes last among Python's finders, so it is asked only for what no longer exists."""

    def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
        if name not in MOVES and name not in _PACKAGES:
            return None
        return ModuleSpec(name, self, is_package=name not in MOVES)  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> ModuleType | None:
        return _OldModule(spec.name) if spec.name in MOVES else None

    def exec_module(self, module: ModuleType) -> None:
        pass


sys.meta_path.append(_Finder())

"""Runs the Python files that users write, keeping one desk's files apart from another's.

Python keeps one module of each name for the whole process, so two desks would share a
`_helper.py`. Here `import _helper` gives a submodule of a package made for that desk and folder.
"""

import builtins
import sys
import traceback
import zlib
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import partial
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from importlib.util import find_spec, module_from_spec
from itertools import count
from pathlib import Path
from types import ModuleType
from typing import Any

from common.errors import FrontdeskError, InputError

RUNNING: "ContextVar[Plugins | None]" = ContextVar("plugins", default=None)
"""Whose file is being run, so that a decorator in it can register for that desk alone."""

_PREFIX = "frontdesk_helpers_"
_NUMBERS = count()
_FOLDERS: set[Path] = set()  # from which any desk has run a file


class Plugins:
    """One desk's Python files. Those of one folder share their helpers."""

    def __init__(self) -> None:
        self.registered: defaultdict[str, dict[str, Any]] = defaultdict(dict)  # by category, name
        self._number = next(_NUMBERS)

    def run(self, path: Path) -> ModuleType:
        """A new module with the file's contents. A failure raises `InputError` with its line."""
        folder = path.parent.absolute()
        checksum = zlib.crc32(bytes(folder))
        module = ModuleType(f"frontdesk_{checksum}_{path.stem}")
        module.__file__ = str(path)
        # What it prints must not end up inside a result, such as JSON.
        vars(module)["print"] = partial(print, file=sys.stderr)
        sys.modules[module.__name__] = module
        _FOLDERS.add(folder)
        sys.path.append(str(folder))  # for `importlib`, which bypasses our `import`
        try:
            with _running(self):
                _execute(module, f"{_PREFIX}{self._number}_{checksum}", str(folder))
        except (Exception, SystemExit) as error:
            raise InputError(describe_failure(error, path)) from error
        finally:
            sys.path.remove(str(folder))
        return module


def describe_failure(error: BaseException, path: Path) -> str:
    """`file:line: what went wrong`, for an error in a user's Python file."""
    if isinstance(error, SyntaxError) and error.filename == str(path):
        return f"{path}:{error.lineno or 1}: {type(error).__name__}: {error.msg}"
    lines = [f.lineno for f in traceback.extract_tb(error.__traceback__) if f.filename == str(path)]
    kind = "" if isinstance(error, FrontdeskError) else f"{type(error).__name__}: "
    return f"{path}:{lines[-1] if lines else 1}: {kind}{error}"


def _execute(module: ModuleType, package: str, folder: str) -> None:
    """Run a module's source, with an `import` that also finds the modules in `folder`."""

    def import_(
        name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
    ) -> ModuleType:
        top = name.partition(".")[0]
        if level:
            return __import__(name, globals, locals, fromlist, level)
        if not PathFinder.find_spec(top, [folder]) or _is_library(top):
            with _running(None):  # a library runs once, so it registers for all desks
                return __import__(name, globals, locals, fromlist)
        spec = ModuleSpec(package, None)
        spec.submodule_search_locations = [folder]
        sys.modules.setdefault(package, module_from_spec(spec))
        found = __import__(f"{package}.{name}", fromlist=fromlist)
        return found if fromlist else sys.modules[f"{package}.{top}"]

    vars(module)["__builtins__"] = {**vars(builtins), "__import__": import_}
    path = Path(str(module.__file__))
    # From the source each time: cached bytecode can be stale after a quick edit.
    exec(compile(path.read_bytes(), path, "exec"), vars(module))


def _is_library(name: str) -> bool:
    spec = find_spec(name)
    place = spec and spec.origin and Path(spec.origin.removesuffix("__init__.py")).parent
    return bool(place and place not in _FOLDERS)


@contextmanager
def _running(plugins: Plugins | None) -> Iterator[None]:
    token = RUNNING.set(plugins)
    try:
        yield
    finally:
        RUNNING.reset(token)


class _HelperLoader(SourceFileLoader):
    """An import hook that gives helpers the same `import`, so that they find each other."""

    @classmethod
    def find_spec(cls, name: str, path: Any, target: Any = None) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path) if name.startswith(_PREFIX) else None
        if spec and isinstance(spec.loader, SourceFileLoader):
            spec.loader = cls(name, spec.loader.path)
        return spec

    def exec_module(self, module: ModuleType) -> None:
        package = self.name.partition(".")[0]
        _execute(module, package, sys.modules[package].__path__[0])


sys.meta_path.insert(0, _HelperLoader)

"""Running the Python files that users write."""

import sys
import traceback
from functools import partial
from pathlib import Path
from types import ModuleType

from common.errors import FrontdeskError, InputError


def run_module(path: Path) -> ModuleType:
    """Run a user's Python file afresh. An import would reuse stale bytecode after a quick edit."""
    module = ModuleType(f"frontdesk_{path.parent.name}_{path.stem}")
    module.__file__ = str(path)
    # What it prints must not end up inside a result, such as JSON.
    vars(module)["print"] = partial(print, file=sys.stderr)
    sys.modules[module.__name__] = module
    sys.path.append(str(path.parent))  # so that it can import a `_helper.py` beside it
    try:
        exec(compile(path.read_bytes(), path, "exec"), vars(module))
    except (Exception, SystemExit) as error:
        raise InputError(describe_failure(error, path)) from error
    finally:
        sys.path.remove(str(path.parent))
    return module


def describe_failure(error: BaseException, path: Path) -> str:
    """`file:line: what went wrong`, for an error in a user's Python file."""
    if isinstance(error, SyntaxError) and error.filename == str(path):
        return f"{path}:{error.lineno or 1}: {type(error).__name__}: {error.msg}"
    lines = [f.lineno for f in traceback.extract_tb(error.__traceback__) if f.filename == str(path)]
    kind = "" if isinstance(error, FrontdeskError) else f"{type(error).__name__}: "
    return f"{path}:{lines[-1] if lines else 1}: {kind}{error}"

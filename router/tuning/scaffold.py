"""`init`: a first routes file, and cases that it passes."""

import json
import os
from pathlib import Path

from common.config import parse, typed
from common.errors import InputError
from common.files import read_text, write_text

_STARTER = Path(__file__).parent / "starter"


def init(path: Path | str) -> Path:
    """Write routes to `path` and cases beside them, and return the path of the cases."""
    path = Path(path)
    cases = path.parent / f"{path.stem}.cases.yaml"
    for target in (path, cases):
        if os.path.lexists(target):
            raise InputError(f"{target} already exists, so nothing was written. Use another name.")
    routes = read_text(_STARTER / "routes.yaml")
    if path.suffix.lower() == ".json":
        data = typed(parse(routes, "routes.yaml").data)
        routes = json.dumps(data, indent=2, ensure_ascii=False) + "\n"
    write_text(path, routes)
    write_text(cases, read_text(_STARTER / "cases.yaml"))
    return cases

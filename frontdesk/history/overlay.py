"""What `learn` and `teach` add to the routes, and its earlier versions for undoing them."""

import re
import shutil
from collections.abc import Collection, Iterable
from dataclasses import asdict, dataclass, fields, replace
from pathlib import Path
from typing import Any, Literal

from common.config import load
from common.errors import FrontdeskError
from common.files import read_text, write_text
from frontdesk.history.store import Correction
from router.corrections import query_key
from router.routes import GENERAL, Route, RouteTable, bind_table

_HEADER = """\
# Written by 'frontdesk learn', and added to the specialists' own routes.
# You may edit it: the next 'learn' keeps your routes, but not your comments.
"""


@dataclass(frozen=True)
class Overlay:
    """`path` is `learned.yaml`, a routes file. The folder `taught` stands beside it."""

    path: Path

    def taught_file(self, name: str, source: Literal["description", "documents"]) -> Path:
        safe = re.sub(r"[^\w-]", lambda found: f"%{ord(found[0]):x}", name.casefold())
        return self.path.with_name("taught") / f"{safe}-{source}.yaml"

    @property
    def versions(self) -> Path:
        """The folder of earlier texts, numbered in order. An empty one stands for no file.

        `learn` leaves a file there, and `teach` a folder with each file that it changed.
        """
        return self.path.with_name(f"{self.path.stem}-versions")

    @property
    def undone(self) -> Path:
        """Where `undo` leaves the text that it took away, which may hold edits made by hand."""
        return self.versions / "undone.yaml"

    def read(self) -> RouteTable:
        document = load(self.path) if self.path.exists() else None
        return bind_table(document) if document and document.data else RouteTable(())

    def write(self, table: RouteTable) -> None:
        import yaml

        data: dict[str, Any] = {"routes": [_without_defaults(route) for route in table.routes]}
        if table.abstain:
            data["abstain"] = table.abstain
        text = yaml.safe_dump(data, allow_unicode=True, sort_keys=False, width=10**6)
        write_text(self.next_version().with_suffix(".yaml"), _text(self.path))
        write_text(self.path, _HEADER + text)

    def next_version(self) -> Path:
        return self.versions / str(self._latest() + 1)

    def keep(self, file: Path, version: Path) -> None:
        """Save a taught file's text in a version, before its first change."""
        if not (version / file.name).exists():
            write_text(version / file.name, _text(file))

    def undo(self) -> Path:
        """Take back the last `learn` or `teach`. Returns where the texts taken away now are."""
        if not (latest := self._latest()):
            raise FrontdeskError("There is nothing to undo. No 'learn' or 'teach' is left.")
        if not (version := self.versions / str(latest)).is_dir():
            _restore(self.path, version.with_suffix(".yaml"), self.undone)
            return self.undone
        taught, undone = self.path.with_name("taught"), self.undone.with_suffix("")
        for file in sorted(version.glob("*.yaml")):
            _restore(taught / file.name, file, undone / file.name)
        shutil.rmtree(version)
        return undone

    def _latest(self) -> int:
        names = (path.stem for path in self.versions.glob("*"))
        return max(map(int, filter(str.isdecimal, names)), default=0)


def _restore(file: Path, version: Path, undone: Path) -> None:
    write_text(undone, _text(file))
    if earlier := _text(version):
        write_text(file, earlier)
    else:
        file.unlink(missing_ok=True)
    version.unlink()


def _text(file: Path) -> str:
    return read_text(file) if file.exists() else ""


def corrections_in(overlay: RouteTable) -> dict[str, Correction]:
    """The corrections that an overlay holds, by their `query_key`."""
    held = [Correction(text, route.name) for route in overlay.routes for text in route.examples]
    held += [Correction(text, GENERAL) for text in overlay.abstain]
    return {query_key(correction.query): correction for correction in held}


def without_examples(table: RouteTable, keys: Collection[str]) -> RouteTable:
    """The table without some queries, so that no earlier example contradicts a later one."""

    def kept(texts: Iterable[str]) -> tuple[str, ...]:
        return tuple(text for text in texts if query_key(text) not in keys)

    routes = tuple(
        replace(
            route,
            examples=kept(route.examples),
            model_written=kept(route.model_written),
            model_labelled=kept(route.model_labelled),
        )
        for route in table.routes
    )
    return replace(table, routes=routes, abstain=kept(table.abstain))


def _without_defaults(route: Route) -> dict[str, Any]:
    values = asdict(route)
    return {f.name: values[f.name] for f in fields(Route) if values[f.name] != f.default}

"""Puts the route table together, and builds the router on it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from common.callbacks import Encoder, Progress, Warn
from common.errors import InputError
from common.lazy import lazy
from frontdesk.catalog import Catalog, merge_routes
from frontdesk.history.overlay import Overlay, taught, without_examples
from frontdesk.settings import Settings
from router import Router
from router.routes import GENERAL, Route, RouteTable, read_table
from router.training import Documents, Quotable
from tools.knowledge import Knowledge

if TYPE_CHECKING:
    from frontdesk.workflows import Workflows

ENOUGH_EXAMPLES = 100  # with this many, words alone do well on the public intent sets


@dataclass
class Routing:
    """The routes of specialists and workflows, or else those of `routes_file` alone."""

    settings: Settings
    catalog: Catalog
    workflows: "Workflows | None"
    routes_file: Path | None
    overlay: Overlay
    knowledge: Callable[[Path], Knowledge]
    encoder: Encoder | None
    cache: Path
    progress: Progress | None
    warn: Warn

    def __post_init__(self) -> None:
        self._warn_once = cache(self.warn)  # however many routers are built

    @lazy
    def router(self) -> Router:
        return self.router_for(self.table)

    def router_for(self, table: RouteTable, progress: Progress | None = None) -> Router:
        """A router for a table: the one in use, or a changed one whose effect is previewed."""
        # A workflow has side effects, so its description alone must not start it.
        workflows = {route.name for route in self._workflow_routes}
        routes = (replace(r, description="") if r.name in workflows else r for r in table.routes)
        return Router(
            replace(table, routes=tuple(routes)),
            cache=self.cache,
            progress=progress or self.progress,
            documents=self._documents,
            encoder=self.encoder,
            warn=self._warn_once,
        )

    @lazy
    def table(self) -> RouteTable:
        if self.routes_file:
            return read_table(self.routes_file)
        of_workflows = self.workflows.listing.problems if self.workflows else []
        for problem in [*self.catalog.problems, *of_workflows]:
            self.warn(f"Skipped {problem}")
        try:
            learned = self.overlay.read()
        except InputError as error:
            self.warn(f"Skipped {error}")
            learned = RouteTable(())
        return self.table_with(learned)

    def table_with(self, learned: RouteTable) -> RouteTable:
        """The routes of specialists and workflows, with the learned examples as corrections."""
        routes = *self.catalog.routes_in_force(), *self._workflow_routes
        table = RouteTable(routes, self.settings.gates)
        if held := taught(learned):
            table = without_examples(table, held)
        known = self.catalog.specialists | {route.name.casefold() for route in routes}
        extras = (
            replace(extra, examples=(), corrections=extra.corrections + extra.examples)
            for extra in (*learned.routes, Route(GENERAL, examples=learned.abstain))
            if extra.name.casefold() in known
        )
        return merge_routes(table, extras)

    def meaning_tip(self, settings_file: Path) -> str:
        """A suggestion to turn `meaning` on, if it is off and a route has few examples."""
        routes = self.table.candidates
        sparse = [r.name for r in routes if not r.yields and len(r.examples) < ENOUGH_EXAMPLES]
        if self.encoder or not sparse:
            return ""
        return (
            f"Only the words that you gave lead to {', '.join(map(repr, sparse[:5]))}. To match "
            f"other wordings too, add 'meaning: embedded' to {settings_file}."
        )

    @lazy
    def _workflow_routes(self) -> list[Route]:
        return self.workflows.routes() if self.workflows and not self.routes_file else []

    @lazy
    def _documents(self) -> dict[str, Documents]:
        """Each specialist's documents, by the name of its route."""
        found: dict[str, Documents] = {}
        for route in () if self.routes_file else self.table.candidates:
            if folder := self.settings.of(route.name).knowledge:
                try:
                    found[route.name] = _Folder(folder, self.knowledge)
                except InputError as error:
                    self.warn(f"'{route.name}' is routed without its documents. {error}")
        return found


class _Folder:
    """Documents whose index is opened only for training, because that imports NumPy."""

    def __init__(self, path: Path, knowledge: Callable[[Path], Knowledge]) -> None:
        from tools.knowledge.folder import fingerprint

        self._path, self._knowledge, self._fingerprint = path, knowledge, fingerprint(path)

    def fingerprint(self) -> str:
        return self._fingerprint

    def passages(self) -> Sequence[Quotable]:
        return self._knowledge(self._path).passages()

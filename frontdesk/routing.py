"""Puts the route table together, builds the router on it, and keeps it up to date."""

import threading
import time
import weakref
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from common.callbacks import Encoder, Progress, Warn
from common.errors import InputError
from common.files import stamp
from common.lazy import lazy
from frontdesk.catalog import Catalog, merge_routes
from frontdesk.history.overlay import Overlay, corrections_in, without_examples
from frontdesk.settings import Settings
from router import Router
from router.routes import GENERAL, Route, RouteTable, read_table
from router.training import Documents, Quotable, Sample
from tools.knowledge import Knowledge
from tools.knowledge.taught import questions_in, read_taught, untaught

if TYPE_CHECKING:
    from frontdesk.workflows import Workflows

ENOUGH_EXAMPLES = 100  # with this many, words alone do well on the public intent sets
CHECK_SECONDS = 2.0  # between two looks at the files that the routes are learned from
CHECK_SHARE = 0.02  # the most of the time that those looks may take, in a very large folder
_THREAD = "frontdesk-refit"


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
        self._warn_once = cache(lambda text: self.warn(text))  # however many routers are built
        self.problems: list[str] = []  # why a file or folder of the user's was left out
        names = (route.name for route in (*self.catalog.routes.values(), *self.workflow_routes))
        self._described = {name: self.overlay.taught_file(name, "description") for name in names}
        # Taken before the files are read, so that no change is missed.
        self._stamps = [stamp(file) for file in (self.overlay.path, *self._described.values())]

    @property
    def stamps(self) -> list[str]:
        """Identifies the versions of the learned examples and the documents that are in use."""
        return [*self._stamps, *(each.fingerprint() for each in self._documents.values())]

    @lazy
    def router(self) -> Router:
        return self.router_for(self.table)

    def router_for(self, table: RouteTable, progress: Progress | None = None) -> Router:
        """A router for a table: the one in use, or a changed one whose effect is previewed."""
        # A workflow has side effects, so its description alone must not start it.
        workflows = {route.name for route in self.workflow_routes}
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
            self._skip(f"Skipped {error}")
            learned = RouteTable(())
        return self.table_with(learned)

    def table_with(self, learned: RouteTable) -> RouteTable:
        """The routes of specialists and workflows, with the learned examples as corrections."""
        routes = *self.catalog.routes_in_force(), *self.workflow_routes
        table = merge_routes(RouteTable(routes, self.settings.gates), self._model_written)
        if held := corrections_in(learned):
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

    def teaching_tip(self) -> str:
        """A suggestion to run `teach`, if any documents have passages that it has not seen."""
        found = []
        for name in () if self.routes_file else (r.name for r in self.catalog.routes.values()):
            folder = self.settings.of(name).knowledge
            with suppress(InputError):  # a faulty folder or file is reported where it is used
                texts = [each.text for each in self.knowledge(folder).passages()] if folder else []
                if new := untaught(read_taught(self.overlay.taught_file(name, "documents")), texts):
                    found.append(f"{name} ({len(new):,} of {len(texts):,})")
        advice = "After 'frontdesk teach --all', questions in other words find them too."
        return f"Passages not taught yet: {', '.join(found)}. {advice}" if found else ""

    def _skip(self, problem: str) -> None:
        self.problems.append(problem)
        self.warn(problem)

    @lazy
    def _model_written(self) -> list[Route]:
        """The queries that `teach` wrote from descriptions."""
        found = []
        for name, file in self._described.items():
            try:
                found.append(Route(name, model_written=read_taught(file).queries))
            except InputError as error:
                self._skip(f"Skipped {error}")
        return [route for route in found if route.model_written]

    @lazy
    def workflow_routes(self) -> list[Route]:
        return self.workflows.routes() if self.workflows and not self.routes_file else []

    @lazy
    def _documents(self) -> dict[str, Documents]:
        """Each specialist's documents, by the name of its route."""
        found: dict[str, Documents] = {}
        for route in () if self.routes_file else self.catalog.routes.values():
            if (folder := self.settings.of(route.name).knowledge) and not route.is_general:
                try:
                    file = self.overlay.taught_file(route.name, "documents")
                    found[route.name] = _Folder(folder, file, self.knowledge, self._skip)
                except InputError as error:
                    self._skip(f"'{route.name}' is routed without its documents. {error}")
        return found


class _Folder:
    """Documents and their taught questions. Reading them is slow, so only training does it."""

    def __init__(
        self, path: Path, taught: Path, knowledge: Callable[[Path], Knowledge], warn: Warn
    ) -> None:
        from tools.knowledge.folder import fingerprint

        self._path, self._taught, self._knowledge, self._warn = path, taught, knowledge, warn
        self._fingerprint = fingerprint(path) + stamp(taught)

    def fingerprint(self) -> str:
        return self._fingerprint

    def passages(self) -> Sequence[Quotable]:
        return self._knowledge(self._path).passages()

    def questions(self) -> list[Sample]:
        passages = self.passages()
        try:
            found = questions_in([self._taught], [passage.text for passage in passages])
        except InputError as error:
            self._warn(f"Skipped {error}")
            return []
        return [Sample(text, passages[number].file) for number, text in found]


class Refresher:
    """Holds the routing in force, and refits it in a thread when what it learned from changes.

    No turn waits for a fit: the old router serves until the new one is ready, or if that fails.
    """

    def __init__(self, routing: Routing) -> None:
        self.routing = routing
        self._warn = routing.warn
        self._failures: deque[str] = deque(maxlen=1)
        self._tried: list[str] | None = None
        self._started, self._stopped = threading.Lock(), threading.Event()

    def watch(self) -> None:
        """Start the thread, once, and report its last failure: it might print over a prompt."""
        if self._started.acquire(blocking=False):
            weakref.finalize(self, self._stopped.set)
            arguments = weakref.WeakMethod(self.refresh), self._stopped
            threading.Thread(target=_repeat, args=arguments, name=_THREAD, daemon=True).start()
        with suppress(IndexError):
            self._warn(f"The routes stay as they were. {self._failures.pop()}")

    def stop(self) -> None:
        self._stopped.set()

    def refresh(self) -> float:
        """Swap in a new router if a file has changed. Returns the seconds until the next look."""
        old, began = self.routing, time.monotonic()
        new = replace(old, warn=lambda _: None)
        stamps = new.stamps
        pause = max(CHECK_SECONDS, (time.monotonic() - began) / CHECK_SHARE)
        if stamps != (self._tried or old.stamps):
            self._tried = stamps
            try:
                new.router.prepare()
                if problems := [each for each in new.problems if each not in old.problems]:
                    raise InputError(problems[0])
                new.warn, self.routing = self._warn, new
                self._failures.clear()
            except Exception as error:  # noqa: BLE001 - the thread must outlive any failure
                self._failures.append(str(error))
        return pause


def _repeat(refresh: "weakref.WeakMethod[Callable[[], float]]", stopped: threading.Event) -> None:
    """Refresh until stopped. A weak reference lets Python free a desk that nobody closed."""
    pause = CHECK_SECONDS
    while not stopped.wait(pause) and (method := refresh()):
        pause = method()
        del method


def in_foreground(progress: Progress | None) -> Progress | None:
    """The same callback, but silent during a refit, whose bar would cover the user's prompt."""

    def report(label: str, done: int, total: int) -> None:
        if progress and threading.current_thread().name != _THREAD:
            progress(label, done, total)

    return progress and report

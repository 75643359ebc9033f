"""Lays what was learned over the specialists' own routes."""

from collections.abc import Collection
from dataclasses import replace

from router.history.overlay import taught, without_examples
from router.routes import Route, RouteTable
from specialists.loader.catalog import extend


def with_learned(table: RouteTable, overlay: RouteTable, routeless: Collection[str]) -> RouteTable:
    """`routeless` names specialists that may have no route yet. Other new names are left out."""
    if held := taught(overlay):
        table = without_examples(table, held)
    routes = {route.name.casefold(): route for route in table.routes}
    for extra in overlay.routes:
        if (key := extra.name.casefold()) in routes or key in routeless:
            routes[key] = extend(routes.get(key, Route(extra.name)), extra)
    return replace(table, routes=tuple(routes.values()), abstain=table.abstain + overlay.abstain)

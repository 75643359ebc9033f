"""Looking up a name that a user typed, in any letter case."""

from collections.abc import Iterable, Mapping
from typing import TypeVar

from common.errors import InputError

T = TypeVar("T")


def find_name(name: str, known: Iterable[str]) -> str | None:
    """The known name that equals `name` in any letter case, or None."""
    return next((each for each in known if each.casefold() == name.casefold()), None)


def named(kind: str, name: str, known: Mapping[str, T]) -> T:
    """The value of that name in any letter case. An unknown name raises `InputError`."""
    if not (found := name if name in known else find_name(name, known)):
        raise InputError(unknown(kind, name, known))
    return known[found]


def unknown(kind: str, name: str, known: Iterable[str]) -> str:
    """A message for a name that does not exist, with the nearest one that does."""
    from difflib import get_close_matches

    names = list(known)
    nearest = get_close_matches(name.casefold(), names, n=1)
    guess = f" Did you mean '{nearest[0]}'?" if nearest else ""
    listed = ", ".join(names[:30]) + (", …" if len(names) > 30 else "")
    return f"Unknown {kind} '{name}'.{guess} Known: {listed or 'none'}."

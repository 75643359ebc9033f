"""Errors that are shown to the user as they are. Any other exception is a bug."""

from collections.abc import Iterable


class FrontdeskError(Exception):
    """Something failed. The message names the cause and the fix."""


class InputError(FrontdeskError):
    """The user's arguments or one of their files is at fault."""


def missing_extra(feature: str, extra: str) -> FrontdeskError:
    return FrontdeskError(
        f"{feature} needs the '{extra}' extra. In Frontdesk's source folder, run: "
        f'pip install ".[{extra}]" (or pipx install --force ".[{extra}]")'
    )


def unknown(kind: str, name: str, known: Iterable[str]) -> str:
    """A message for a name that does not exist, with the nearest one that does."""
    from difflib import get_close_matches

    names = list(known)
    nearest = get_close_matches(name.casefold(), names, n=1)
    guess = f" Did you mean '{nearest[0]}'?" if nearest else ""
    listed = ", ".join(names[:30]) + (", …" if len(names) > 30 else "")
    return f"Unknown {kind} '{name}'.{guess} Known: {listed or 'none'}."

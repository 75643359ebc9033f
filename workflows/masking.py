"""Secrets from the environment, and keeping them out of all that is shown or stored."""

import html
import json
import os
import re
from collections.abc import Iterable, Mapping
from typing import Any

from common.errors import InputError

MASK = "[secret]"
MIN_SECRET_CHARS = 4
_MIN_TOKEN_CHARS = 8


class Secrets:
    def __init__(self, wanted: Mapping[str, str]) -> None:
        """`wanted` gives, for each variable, the place in the file that reads it."""
        self.values = {name: _read(name, where) for name, where in wanted.items()}
        texts = sorted(_with_tokens(self.values.values()), key=len, reverse=True)
        spelt = ("".join(map(_any_spelling, text)) for text in texts)
        self._pattern = re.compile("|".join(spelt), re.IGNORECASE)

    def mask(self, value: Any) -> Any:
        """Text or JSON data, without the secrets that a server may have echoed into it."""
        if not self.values:
            return value
        if isinstance(value, dict):
            return {self.mask(key): self.mask(item) for key, item in value.items()}
        if isinstance(value, list):
            return [self.mask(item) for item in value]
        masked, found = self._pattern.subn(MASK, str(value))
        return masked if found else value


def _read(name: str, where: str) -> str:
    if not (value := os.environ.get(name, "").strip()):
        raise InputError(f"{where}: The environment variable {name} is not set. Set it first.")
    if len(value) < MIN_SECRET_CHARS:
        raise InputError(
            f"{where}: {name} is too short to be masked without garbling other text. "
            "If it is no secret, make it an input."
        )
    return value


def _with_tokens(secrets: Iterable[str]) -> set[str]:
    """Of `Bearer abc…` or `https://host/hooks/abc…`, a server may echo only the last part."""
    tokens = {secret: re.split(r"[\s/]", secret)[-1] for secret in secrets}
    return {*tokens, *(token for token in tokens.values() if len(token) >= _MIN_TOKEN_CHARS)}


def _any_spelling(character: str) -> str:
    """A pattern for one character: as it is, or escaped for a URL, JSON or HTML."""
    if character.isascii() and character.isalnum():
        return character
    code, encoded = ord(character), character.encode(errors="replace")
    forms = {character, json.dumps(character)[1:-1], html.escape(character)}
    forms |= {f"\\u{code:04x}", f"&#{code};", f"&#x{code:x};"}
    forms |= {"".join(f"{sign}{byte:02x}" for byte in encoded) for sign in ("%", "%25")}
    if character == " ":
        forms.add("+")
    return rf"\\{{0,3}}(?:{'|'.join(map(re.escape, sorted(forms, key=len, reverse=True)))})"

"""Asks the encoder for a second opinion, and carries on without one if it fails."""

import threading
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING

from common.callbacks import Encoder
from router.material import Material

if TYPE_CHECKING:
    from router.meaning import Meaning, Opinion


class Consultant:
    """Encodes the routes' texts when first asked. Threads may share it."""

    def __init__(self, material: Material, encoder: Encoder, warn: Callable[[str], None]) -> None:
        self._material, self._encoder, self._warn = material, encoder, warn
        self._meaning: Meaning | None = None
        self._has_warned = False
        self._lock = threading.Lock()

    def ask(self, query: str, leads: Mapping[str, float]) -> "dict[str, Opinion]":
        """An opinion of each route, or of none if the encoder fails."""
        from router.meaning import Meaning

        try:
            [vector] = self._encoder([query])
            with self._lock:
                self._meaning = self._meaning or Meaning(self._material, self._encoder)
            return self._meaning.weigh(vector, leads)
        except Exception as error:  # noqa: BLE001 - a program's own encoder may raise anything
            with self._lock:
                had_warned, self._has_warned = self._has_warned, True
            if not had_warned:
                self._warn(f"The encoder failed, so words alone decide. {error}")
            return {}

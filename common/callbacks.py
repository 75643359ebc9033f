"""The types of the functions that a caller hands to the core."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, TypeAlias

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

Warn = Callable[[str], None]
"""Called with a warning for the user."""

Progress = Callable[[str, int, int], None]
"""Called with a label, the work done and the total."""


Vectors: TypeAlias = "NDArray[np.float32]"
"""One row of unit length for each text, so that a dot product is a cosine."""

Encoder: TypeAlias = Callable[[Sequence[str]], Vectors]
"""Texts that mean the same get vectors that lie close. It fails with a `FrontdeskError`.

Pass a user's query alone, in a call of its own. Frontdesk's encoder takes a single text for a
query, which may have to stay off the disk, and several for examples or passages.
"""

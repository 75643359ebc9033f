"""The built-in kinds of step. Importing them registers them."""

from workflows.kinds import core, http  # noqa: F401

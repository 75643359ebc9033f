"""The built-in kinds of step. Importing them registers them, as it does a user's."""

from workflows.kinds import http, local, writing

__all__ = ["http", "local", "writing"]

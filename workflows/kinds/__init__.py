"""The built-in kinds of step. Importing them registers them, as it does a user's."""

from workflows.kinds import http, local, writing  # noqa: F401

"""What every package shares: the root error, files that users write, and SQLite files."""

from common.errors import FrontdeskError, InputError

__all__ = ["FrontdeskError", "InputError"]

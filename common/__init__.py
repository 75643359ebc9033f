"""What every package shares: errors, files that users write, text, and SQLite files."""

from common.errors import FrontdeskError, InputError

__all__ = ["FrontdeskError", "InputError"]

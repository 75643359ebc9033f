"""Regular expressions, as routes use them."""

import re

_FULL_WIDTH = re.compile(r"\\\\|\\?([\uff01-\uff5e])")


def compile_pattern(pattern: str) -> re.Pattern[str]:
    """The pattern, ready for folded text: either letter case and either width will do."""
    return re.compile(_FULL_WIDTH.sub(_narrow, pattern), re.IGNORECASE)


def _narrow(match: re.Match[str]) -> str:
    return re.escape(chr(ord(match[1]) - 0xFEE0)) if match[1] else match[0]

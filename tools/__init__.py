"""What a specialist can use besides its model."""

from tools.definition import Example, Tool, ToolError, tool
from tools.math import calc

__all__ = ["Example", "Tool", "ToolError", "calc", "tool"]

BUILT_IN = {
    "calc": "tools.math:calc",
    "algebra": "tools.math:algebra",
    "dates": "tools.dates:dates",
    "units": "tools.units:units",
}
"""The tools that settings and workflows can name, as paths for `pkgutil.resolve_name`."""

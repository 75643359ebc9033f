"""What a specialist can use besides its model."""

from tools.definition import Tool, ToolError, tool
from tools.math import calc

__all__ = ["Tool", "ToolError", "calc", "tool"]

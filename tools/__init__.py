"""What a specialist can use besides its model."""

from tools.definition import Example, Tool, ToolError, tool
from tools.math import calc

__all__ = ["Example", "Tool", "ToolError", "calc", "tool"]

"""What a specialist can use besides its model."""

from tools.definition import Tool, ToolError, tool

__all__ = ["Tool", "ToolError", "tool"]

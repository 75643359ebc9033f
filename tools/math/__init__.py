"""Exact arithmetic and symbolic work, on text that is parsed and never run."""

from tools.math.algebra_tool import algebra
from tools.math.calculator import calc
from tools.math.plain import plain_expression

__all__ = ["algebra", "calc", "plain_expression"]

"""Exact arithmetic and symbolic work, on text that is parsed and never run."""

from tools.math.calculator import algebra as algebra
from tools.math.calculator import calc as calc
from tools.math.plain import plain_expression as plain_expression
from tools.math.syntax import unclear_amount as unclear_amount

"""The built-in specialists. Each is a `NAME.py` with its class and a `NAME.yaml` with its route."""

from specialists.code import CodeAgent
from specialists.general import GeneralAgent
from specialists.hr import HRAgent
from specialists.math import MathAgent

__all__ = ["CodeAgent", "GeneralAgent", "HRAgent", "MathAgent"]

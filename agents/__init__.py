"""Specialists, the rules that choose among them, and the assistant that runs a turn."""

from agents.models.base import Notice, Text
from agents.specialist import SpecialistAgent
from tools.calling import ToolCall

__all__ = ["Notice", "SpecialistAgent", "Text", "ToolCall"]

"""Specialists, the rules that choose among them, and the assistant that runs a turn."""

from agents.models.base import Notice, Text
from agents.specialist import Attempt, Objection, SpecialistAgent
from tools.calling import ToolCall

__all__ = ["Attempt", "Notice", "Objection", "SpecialistAgent", "Text", "ToolCall"]

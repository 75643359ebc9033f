"""Workflows: the file decides the steps, and the model only writes."""

from workflows.api import run_workflow
from workflows.context import StepContext
from workflows.registry import step_kind, validator

__all__ = ["StepContext", "run_workflow", "step_kind", "validator"]

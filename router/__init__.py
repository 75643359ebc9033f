"""Sends a query to a route, or abstains: no model, no network, and always a reason."""

from router.decision import Candidate, Decision
from router.engine import Router

__all__ = ["Candidate", "Decision", "Router"]

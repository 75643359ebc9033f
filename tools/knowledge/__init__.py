"""Finds the passages of a folder's documents that bear on a question."""

from tools.knowledge.search import Citation, Found, Knowledge

__all__ = ["Citation", "Found", "Knowledge"]

"""Finds the passages of a folder's documents that are relevant to a question."""

from tools.knowledge.search import Citation as Citation
from tools.knowledge.search import Found as Found
from tools.knowledge.search import Knowledge as Knowledge

"""Workflows in the terminal: their wiring, their live progress and their lint."""

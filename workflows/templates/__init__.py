"""Jinja templates that can read a run's data, and nothing else."""

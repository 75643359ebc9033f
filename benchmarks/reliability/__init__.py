"""What Frontdesk loses under stress. Run one with `python -m benchmarks.reliability.NAME`."""

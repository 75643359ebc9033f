"""Write, check, tune and accept a table of routes."""

from router.tuning.acceptance import holdout
from router.tuning.calibration import calibrate
from router.tuning.cases import read_cases
from router.tuning.checks import lint
from router.tuning.scaffold import init

__all__ = ["calibrate", "holdout", "init", "lint", "read_cases"]

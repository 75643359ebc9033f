import pickle
import re
import subprocess
import sys

import pytest

from tools import ToolError
from tools.calling import call_tool
from tools.math import algebra, calculator
from tools.math.symbolic import work

ENDLESS = "(a+b+c+d+f+g)^500"


def run(operation, expression, variable=None, lower=None, upper=None):
    return work(operation, expression, variable, lower, upper)


@pytest.mark.parametrize(
    ("request_", "result"),
    [
        (("solve", "2x + 3 = 7"), "x = 2"),
        (("solve", "x² - 5x + 6"), "x = 2\nx = 3"),
        (("solve", "x^2 = 2"), "x = -sqrt(2) ≈ -1.41421356237\nx = sqrt(2) ≈ 1.41421356237"),
        (("solve", "x^2 + 1 = 0"), "x = -I\nx = I"),
        (("solve", "x + y = 3, x - y = 1"), "x = 2, y = 1"),
        (("solve", "x + y = 3\nx - y = 1", "x"), "x = 2, y = 1"),
        (("solve", "a*x = b", "x"), "x = b/a"),
        (("solve", "abs(x) = 2"), "x = -2\nx = 2"),
        (("solve", "2^x = 8"), "x = 3"),
        (("solve", "x + 1 = x"), "No real solution was found."),
        (("solve", "2(x+1) = 2x + 2"), "Always true, wherever it is defined."),
        (("simplify", "(x^2 - 1)/(x - 1)"), "x + 1"),
        (("expand", "(x+1)^2"), "x^2 + 2*x + 1"),
        (("factor", "x^2 - 1"), "(x - 1)*(x + 1)"),
        (("differentiate", "f(x) = x ln(x)"), "ln(x) + 1"),
        (("differentiate", "x^2 y", "y"), "x^2"),
        (("integrate", "2x"), "x^2 + C"),
        (("integrate", "x^2", "x", "0", "1"), "1/3 ≈ 0.333333333333"),
        (("integrate", "e^(-x)", None, "0", "∞"), "1"),
        (("integrate", "1/x^2", None, "-1", "1"), "The integral does not converge."),
    ],
)
def test_result(request_, result):
    assert run(*request_) == result


def test_answers_say_when_they_are_rounded_or_partial():
    assert run("solve", "x^5 - x - 1").startswith("x ≈ 1.16730397826\n")
    assert "more solutions" in run("solve", "sin(x) = 0")


@pytest.mark.parametrize(
    ("request_", "message"),
    [
        (("simplify", "__import__('os')"), "Cannot read"),
        (("simplify", "9^9^9"), "too large"),
        (("simplify", "x/0"), "undefined"),
        (("simplify", "x = 1"), "one expression"),
        (("differentiate", "x*y"), "Name one"),
        (("differentiate", "2xy", "x"), r"Write x\*y"),
        (("integrate", "x", "x", "0"), "go together"),
        (("solve", "x = 1", "2"), "must be a name"),
    ],
)
def test_refusal(request_, message):
    with pytest.raises(ToolError, match=message):
        run(*request_)


def test_the_worker_imports_nothing_from_the_current_folder(tmp_path, monkeypatch):
    (tmp_path / "sympy.py").write_text("raise SystemExit")
    monkeypatch.chdir(tmp_path)
    arguments = {"operation": "integrate", "expression": "2x", "lower": 0, "upper": 3}
    assert call_tool([algebra], "algebra", arguments).result == "9"


def test_endless_work_is_stopped(monkeypatch):
    monkeypatch.setattr(calculator, "MAX_ALGEBRA_SECONDS", 0.5)
    with pytest.raises(ToolError, match=r"limit is 0\.5 s"):
        algebra("expand", ENDLESS)


def test_the_worker_ends_when_its_parent_does():
    request = pickle.dumps((600, ("expand", ENDLESS, None, None, None)))
    command = [sys.executable, "-m", "tools.worker", "tools.math.symbolic:work", "2048"]
    assert subprocess.run(command, input=request, timeout=30).returncode == 1


def test_the_worker_reports_a_refusal_and_a_failure_of_sympy():
    with pytest.raises(ToolError, match="must be a name"):
        algebra("solve", "x = 1", "2")
    with pytest.raises(ToolError, match="Cannot work this out"):
        algebra("solve", "x = cos(x)")


@pytest.mark.parametrize(
    ("formula", "advice"),
    [("cosx", "cos(x)"), ("x + sin2x", "sin(2x)"), ("xlnx", "ln(x)"), ("sinht", "sinh(t)")],
)
def test_a_function_joined_to_its_argument_is_no_new_symbol(formula, advice):
    with pytest.raises(ToolError, match=re.escape(advice)):
        work("differentiate", formula, None, None, None)


def test_a_cost_can_be_solved_for():
    assert work("solve", "2 * cost = 10", None, None, None) == "cost = 5"

"""Fuzz the calculator: any text must give a result or a ToolError, and quickly.

pip install atheris
python benchmarks/fuzz_calc.py -max_total_time=90 -timeout=5
"""

import sys
from contextlib import suppress

import atheris

with atheris.instrument_imports(include=["tools"]):
    from tools import ToolError
    from tools.math import calc, plain_expression
    from tools.math.syntax import FUNCTIONS, parse_equations

# Random bytes seldom spell a function's name, so the upper bytes stand for whole pieces.
PIECES = [f"{name}(" for name in FUNCTIONS] + [
    *("pi", "e", "°", "√", "²", "½", "×", "１", " mod ", " of ", "1,000", "0.5", "(-1)", "(1/3)"),
    *("1e99999", "1e-99999", "10^400", "9999", "sqrt(2)", ", ", "))", "what is ", " plus "),
    *("乘以", "的", "次方", "十", "三", "等于几", "\ud800", "٣"),
]


def try_one(data: bytes) -> None:
    text = "".join(chr(byte) if byte < 128 else PIECES[byte % len(PIECES)] for byte in data)
    plain_expression(text)
    with suppress(ToolError):
        parse_equations(text)
    with suppress(ToolError):
        assert calc(text)


if __name__ == "__main__":
    atheris.Setup(sys.argv, try_one)
    atheris.Fuzz()

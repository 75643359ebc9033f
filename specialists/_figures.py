"""Reading the numbers in an answer, for Math to check."""

import re
from itertools import product

# A number, unless it only numbers an item of a list.
_NUMBER = re.compile(r"^\s*\d+[.)]\s+(?=\S)|(\d+(?:,\d{3})*(?:\.\d+)?)", re.MULTILINE)


def numbers_in(text: str) -> set[str]:
    return {number.replace(",", "") for number in _NUMBER.findall(text) if number}


def ignores(text: str, results: str) -> bool:
    """Whether the text has numbers, none of which is a result, even a rounded one."""
    stated, given = numbers_in(text), numbers_in(results)
    for number, result in product(stated, given):
        decimals = len(number.partition(".")[2])
        if number == result or abs(float(number) - float(result)) < 10**-decimals:
            return False
    return bool(stated and given)

"""Section 4: a router with two gates. Check it with: python check.py scorer"""

import math
import re

ROUTES = {
    "math": {"equation": 30, "percent": 30, "solve": 10, "方程": 30},
    "code": {"python": 30, "function": 20, "bug": 20, "函数": 20},
    "hr": {"vacation": 30, "salary": 30, "leave": 10, "请假": 30},
}
SCORE_GATE, CONFIDENCE_GATE = 15, 0.6


def words(query):
    """The set of its words. Chinese has no spaces, so each pair of characters counts as one."""
    return {*re.findall(r"[a-z]+", query.lower()), *re.findall(r"(?=([一-鿿]{2}))", query)}


def confidences(points):
    """Each route's share of the odds (a softmax). "No route" competes too, with odds of 1."""
    odds = {name: math.exp(score / 4) if score else 0 for name, score in points.items()}
    return {name: own / (1 + sum(odds.values())) for name, own in odds.items()}


def scores(query):
    """A dict with every route's name, and the sum of its points for the query's words."""
    raise NotImplementedError("Write scores in scorer.py.")


def route(query):
    """The name of the route with the best score, or None if it fails either gate."""
    raise NotImplementedError("Write route in scorer.py.")

import json
from pathlib import Path

import pytest

from tools.knowledge import Knowledge

DATA = Path(__file__).with_name("data")
EXAMPLE = Path(__file__).parents[3] / "examples" / "handbook"

SMALL = """# Leave
Employees get 25 days of paid leave a year.
# Expenses
Submit receipts within 30 days. Capital items are bought by Finance.
# VPN
Configuration takes a minute. Error 4521 means that the profile is out of date.
# 宿舍
严禁使用大功率
电器。
"""


@pytest.mark.parametrize(
    ("name", "folder", "answered", "stray"),
    [
        ("larkspur", EXAMPLE, 34, 0),
        ("quayside", DATA / "quayside", 34, 0),
        ("meridian", DATA / "meridian", 26, 1),
    ],
)
def test_questions_worded_unlike_the_text(tmp_path, name, folder, answered, stray):
    knowledge = Knowledge(folder, tmp_path)
    cases = list(map(json.loads, (DATA / f"{name}.jsonl").read_text("utf-8").splitlines()))
    results = [(case["heading"], knowledge.search(case["query"]).sources) for case in cases]
    right = [
        any(s.endswith(f"> {heading}") for s in found) for heading, found in results if heading
    ]
    assert len(right) == 40
    assert sum(right) >= answered
    assert sum(bool(found) for heading, found in results if not heading) <= stray


@pytest.mark.parametrize(
    ("query", "heading"),
    [
        ("How many vacation days do I get?", "Leave"),
        ("年假有几天", "Leave"),
        ("How do I get reimbursed for a taxi?", "Expenses"),
        ("how do I connect to the ＶＰＮ from my hotel", "VPN"),
        ("how do I configure it", "VPN"),
        ("4521", "VPN"),
        ("大功率电器能用吗", "宿舍"),
        ("What is the capital of Peru?", None),
        ("What is the parental leave policy?", None),
        ("How many days are in a year?", None),
        ("红烧肉怎么做", None),
        ("", None),
    ],
)
def test_a_handbook_of_one_small_file(tmp_path, query, heading):
    (tmp_path / "rules.md").write_text(SMALL, "utf-8")
    found = Knowledge(tmp_path, tmp_path / ".cache").search(query)
    assert found.sources == ((f"rules.md > {heading}",) if heading else ())

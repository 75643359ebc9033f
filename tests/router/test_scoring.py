import json
import subprocess
import sys

import pytest

from router import Router
from router.normalize import MAX_QUERY

CRAWLER = {
    "name": "crawler",
    "description": "Collect pages from web sites",
    "triggers": ["爬虫", "列表页", "scrape", "product prices", "会议纪要"],
    "patterns": [r"https?://\S+"],
    "templates": ["把网站内容弄到表格里"],
    "skills": ["html-parser"],
    "not_for": ["数据库"],
}


def router(*routes, **table):
    return Router({"routes": list(routes), **table})


@pytest.mark.parametrize(
    ("query", "tier", "score", "evidence"),
    [
        ("get HTTPS://a.example", "pattern", 40, "https://a.example"),
        ("我要抓一批新闻列表页", "trigger", 34, "列表页"),
        ("Scraping is fun", "trigger", 34, "scrape"),
        ("start the crawler", "name", 30, "crawler"),
        ("prices of each product", "partial", 26, "product prices"),
        ("会议的纪要", "partial", 26, "会议纪要"),
        ("把网站内容存到表格里", "template", 24, "把网站内容弄到表格里"),
        ("use the HTML parser", "skill", 20, "html-parser"),
        ("I collect stamps", "description", 10, "collect"),
    ],
)
def test_each_tier(query, tier, score, evidence):
    [top] = router(CRAWLER).find(query).ranked
    assert (top.tier, top.score, top.evidence) == (tier, score, (evidence,))


@pytest.mark.parametrize(
    "query",
    ["skyscraper", "订会议室", "网站内容", "爬，虫", "product, prices", "from", "", "数据库爬虫"],
)
def test_what_does_not_match(query):
    decision = router(CRAWLER).find(query)
    assert (decision.abstained, decision.ranked, decision.reason) == (True, (), "no route matched")


def test_part_of_an_exclusion_excludes_nothing():
    assert router(CRAWLER).find("用爬虫采集数据").hit.name == "crawler"


def test_keywords_never_add_up_to_a_stronger_tier():
    many = " ".join(f"word{letter}x" for letter in "abcdefghijklmnop")
    table = router({"name": "a1", "description": many}, {"name": "b1", "skills": ["welding"]})
    best, second = table.find(f"{many} {many} welding").ranked
    assert best.name == "b1"
    assert 10 < second.score < 20


def test_repeating_a_word_adds_nothing():
    assert router(CRAWLER).find("scrape " * 50) == router(CRAWLER).find("scrape")


@pytest.mark.parametrize("size", [1, 3, 500])
def test_a_word_of_one_route_weighs_the_same_in_any_table(size):
    routes = [{"name": f"r{n}", "triggers": [f"t{n}"]} for n in range(size)]
    assert router(*routes).find("t0").hit.score == 34


def test_a_description_takes_nothing_from_a_trigger():
    assert router(CRAWLER, {"name": "x", "description": "scrape"}).find("scrape").hit.score == 34


def test_a_lone_weak_word_fails_the_score_gate():
    assert router(CRAWLER).find("pages").reason == "crawler failed the score gate (10 < 15)"


def test_a_shared_strong_word_fails_the_confidence_gate():
    decision = router(CRAWLER, {"name": "b", "triggers": ["scrape"]}, {"name": "c"}).find("scrape")
    assert decision.reason.startswith("b failed the confidence gate")
    assert decision.ranked[0].score == decision.ranked[1].score < 34


@pytest.mark.parametrize(("holders", "others"), [(2, 0), (2, 1), (3, 0), (2, 500), (50, 0)])
def test_a_shared_trigger_is_a_close_call_in_a_table_of_any_size(holders, others):
    sharing = [{"name": f"s{n}x", "triggers": ["scrape"]} for n in range(holders)]
    decision = router(*sharing, *({"name": f"o{n}x"} for n in range(others))).find("scrape")
    assert "confidence gate" in decision.reason
    assert "score gate" not in decision.reason


def test_a_pattern_can_rule_a_route_out():
    table = router({**CRAWLER, "not_for_patterns": [r"#\d+"]})
    assert table.find("scrape page 12").hit.name == "crawler"
    assert table.find("scrape ticket #12").ranked == ()


def test_gates_change_the_verdict_and_not_the_candidates():
    usual, strict = router(CRAWLER), router(CRAWLER, gates={"score": 35})
    assert strict.find("scrape").abstained
    assert strict.find("scrape").ranked == usual.find("scrape").ranked


def test_an_excluded_route_leaves_the_field_to_the_next():
    table = router(CRAWLER, {"name": "tables", "triggers": ["csv"]})
    assert table.find("scrape to csv").abstained
    assert table.find("scrape to csv", exclude=["crawler"]).hit.name == "tables"


def test_general_is_never_a_candidate():
    assert router({"name": "GENERAL", "triggers": ["hello"]}).find("hello general").ranked == ()


def test_only_the_head_and_tail_of_a_long_query_count():
    filler, table = "blah " * MAX_QUERY, router(CRAWLER)
    assert table.find(f"scrape {filler}").hit
    assert table.find(f"{filler} scrape").hit
    assert table.find(f"{filler} scrape {filler}").abstained


@pytest.mark.parametrize(
    ("pattern", "query", "evidence"),
    [
        (r"[A-Z]{2,}-\d+", "see OPS-12", "ops-12"),
        (r"\x41BC", "ABC", "abc"),
        ("（\\d+）", "订单（42）", "(42)"),
        ("訂單[一-龜]", "訂單號", "订单号"),
        (r"order (?P<evidence>\d+)", "order 7", "7"),
        (r"(\w+\.)+com", "at www.shop.com", "www.shop.com"),
    ],
)
def test_patterns_ignore_case_and_width(pattern, query, evidence):
    assert router({"name": "r", "patterns": [pattern]}).find(query).hit.evidence == (evidence,)


@pytest.mark.parametrize(
    "pattern",
    [
        *("(a+)+$", "(a|aa)+$", r"^(\w+\s?)*$", ".*a.*a.*a.*b", r"\w+\w+#", r"(\w{1,9}){9}#"),
        *("a?" * 40 + "a" * 40 + "#", "(a|a)" * 40 + "#", r"\w{0,99}" * 5 + "#"),
    ],
)
def test_a_runaway_pattern_gives_up(pattern):
    table = router({"name": "r", "patterns": [pattern], "triggers": ["x"]})
    assert table.find("x " + "a" * 1500 + "!").hit.tier == "trigger"


def test_a_decision_as_json():
    hit = {
        "name": "crawler",
        "score": 34,
        "confidence": 0.9998,
        "tier": "trigger",
        "evidence": ["爬虫"],
    }
    assert json.loads(json.dumps(router(CRAWLER).find("爬虫").to_dict())) == {
        "abstained": False,
        "hit": hit,
        "ranked": [hit],
        "reason": "crawler passed both gates",
    }


def test_without_examples_the_stemmer_is_the_only_library_imported():
    script = f"""
import sys
before = set(sys.modules)
from router import Router
Router({{"routes": [{CRAWLER!a}]}}).find("scrape")
packages = {{name.split(".")[0] for name in set(sys.modules) - before}}
print(*sorted(packages - sys.stdlib_module_names))
"""
    imported = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert [name for name in imported.split() if "cython" not in name] == [
        "Stemmer",
        "common",
        "router",
    ]

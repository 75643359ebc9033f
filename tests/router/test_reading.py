"""What a query is taken to say, past its typos, compounds, script and ruled-out topics."""

import pytest

from router import Router
from router.normalize import Speller, vocabulary


def chosen(router, query):
    hit = router.find(query).hit
    return hit and hit.name


@pytest.mark.parametrize(
    "spellings",
    [
        ("wifi", "Wi-Fi", "wi fi"),
        ("login", "log-in", "log in"),
        ("email", "E-mail"),
        ("wifi password", "Wi-Fi password"),
        ("payslip", "pay slips"),
        ("alias", "aliases"),
        ("印表机", "印表機"),
    ],
)
def test_any_spelling_of_a_trigger_matches_any_other(spellings):
    for trigger in spellings:
        router = Router({"routes": [{"name": "desk", "triggers": [trigger]}]})
        assert {chosen(router, f"about the {typed} here") for typed in spellings} == {"desk"}


@pytest.mark.parametrize(
    ("trigger", "query", "matches"),
    [
        ("login", "trouble logging in", True),
        ("python", "python3 is slow", True),
        ("invoice", "two invocies", True),
        ("ipv4", "my ipv6 address", False),
        ("tier1", "tier2", False),
        ("typeof", "what type of tea", False),
        ("foreach", "one for each", False),
        ("severance", "several things", False),
        ("plotly", "the plot", False),
    ],
)
def test_what_counts_as_the_trigger(trigger, query, matches):
    router = Router({"routes": [{"name": "desk", "triggers": [trigger]}]})
    assert router.find(query).abstained != matches


def test_a_compound_reaches_a_route_that_has_no_triggers(built_in_routes, cache):
    desk = {"name": "it", "description": "Laptops, Wi-Fi, passwords and software"}
    router = Router({"routes": [*built_in_routes, desk]}, cache=cache)
    assert chosen(router, "the wifi is down") == chosen(router, "the Wi-Fi is down") == "it"


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("maternty leave", "maternity leave"),
        ("explain recurson", "explain recursion"),
        ("write a fucntion to add dates", "write a function to add dates"),
        ("where is my payyslip", "where is my payslip"),
        ("試用期可以請假嗎", "试用期可以请假吗"),
        ("這段程式碼為什麼報錯", "这段程式码为什么报错"),
    ],
)
def test_a_query_is_routed_as_it_was_meant(built_in, typed, meant):
    found, wanted = built_in.find(typed).hit, built_in.find(meant).hit
    assert (found.name, found.tier) == (wanted.name, wanted.tier)
    assert set(found.evidence) >= set(wanted.evidence)


@pytest.mark.parametrize("word", ["eternity", "materially", "tyres", "theater", "kubectl", "tpye"])
def test_a_real_known_or_short_word_is_no_typo(word):
    speller = Speller(vocabulary(["maternity material type types theatre kubectl kubectx"]))
    assert speller.correct(word) == word


@pytest.mark.parametrize(
    ("american", "known"),
    [
        ("rumor", "rumour"),
        ("liters", "litters"),
        ("dialed", "dialer"),
        ("offense", "offence"),
        ("analyze", "analyte"),
        ("installment", "instalment"),
    ],
)
def test_an_american_spelling_is_no_typo(american, known):
    assert Speller([known]).correct(american) == american


@pytest.mark.parametrize(("typo", "meant"), [("paralel", "parallel"), ("resorce", "resource")])
def test_a_typo_is_not_taken_for_an_american_spelling(typo, meant):
    assert Speller([meant]).correct(typo) == meant


@pytest.mark.parametrize(
    ("query", "name"),
    [
        ("no Python please, I only want a poem", None),
        ("Please no SQL. Tell me a story", None),
        ("forget about my payslip and recommend a film", None),
        ("This is not about JavaScript, what is a good houseplant?", None),
        ("I don't want Python, I want a recipe", None),
        ("enough about payroll, what is 12 times 7", "math"),
        ("别提加班了，推荐一本小说", None),
        ("先不说工资，推荐一部电影", None),
        ("不要代码，给我讲个故事", None),
        ("我不是问年假，今天天气怎么样", None),
        ("my Python script won't start", "code"),
        ("No module named numpy. Tell me why", "code"),
        ("no Python, just tell me a story", None),
        ("no payslip this month, please help", "hr"),
        ("no payslip, please check", "hr"),
        ("I don't want my 401k any more, how do I stop it", "hr"),
        ("工资没发", "hr"),
        ("别提了，工资没发", "hr"),
        ("不提供加班费合法吗", "hr"),
        ("老板不谈工资怎么办", "hr"),
        ("不说原因就辞退我", "hr"),
        ("不提离职能拿补偿吗", "hr"),
        ("Nothing about my bonus on the payslip", "hr"),
    ],
)
def test_a_topic_that_is_ruled_out_is_no_evidence(built_in, query, name):
    assert chosen(built_in, query) == name


def test_evidence_is_whole_words(built_in):
    assert "typeerror" in built_in.find("I get a TypeError").hit.evidence


@pytest.mark.parametrize("name", ["it", "IT", "help"])
def test_a_name_that_is_an_everyday_word_is_no_evidence(name):
    assert Router({"routes": [{"name": name}]}).find("help me make it shorter").ranked == ()

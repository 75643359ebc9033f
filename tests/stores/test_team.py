"""A team's home folder: format 2 of the chats and the history, tokens, and taught questions.

Every later version must open it; never edit it.
"""

import json
import shutil
from pathlib import Path

import pytest

from agents.turns import Query
from frontdesk import Frontdesk
from tests.program import run


@pytest.fixture(autouse=True)
def stored(hosted, home):
    shutil.copytree(Path(__file__).with_name("team"), home, dirs_exist_ok=True)


@pytest.fixture
def desk(stored):
    with Frontdesk() as desk:
        yield desk


def test_a_person_keeps_their_token_and_their_chats(desk):
    assert desk.tokens.user_of("fd-for-tests") == "kim"
    [turn] = desk.chat("shed", user="kim").turns
    [citation] = turn.citations
    assert turn.answer == "Every second Friday [1]."
    assert (citation.number, citation.url) == (1, "https://wiki.example.com/garden/compost.md")
    assert desk.chat("tools", user="kim").turns[0].unanswered
    assert not desk.chat("shed").turns


def test_it_is_still_known_who_gave_a_reply(desk):
    exchange = Query("how often is the compost turned?"), "Every second Friday [1]."
    [author] = desk.replies.look_up("kim", [exchange])
    assert author.steps == (("garden", "hit"),)


def test_the_history_has_the_referral_and_the_sources():
    referred, cited = json.loads(run("history", "--json", "--user", "kim").stdout)
    assert (referred["referred_by"], referred["unanswered"]) == ("general", True)
    assert cited["sources"] == ["compost.md > Compost"]


def test_what_was_taught_and_learned_routes_until_it_is_undone(hosted):
    def route(query):
        return (json.loads(run("route", "--json", query).stdout)["hit"] or {}).get("name")

    taught = "who stirs the rotting peelings", "the snails have eaten my dahlias"
    learned = "who keeps the spare zorblat key"
    assert {route(query) for query in (*taught, learned)} == {"garden"}
    assert "Nothing new to teach" in run("teach", "garden", "--yes").stdout
    run("learn", "--undo")
    run("learn", "--undo")
    assert {route(query) for query in (*taught, learned)} == {None}

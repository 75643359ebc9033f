"""Several people at one desk: groups, private turns, corrections and asyncio."""

import asyncio
import json
import random
import re

import pytest

from agents.models.base import Reply, Text, Usage
from agents.turns import Query
from common import InputError
from frontdesk import Done, Frontdesk
from tests.program import run
from tests.scripted import call
from tests.server import hang

QUESTIONS = [
    "why is my salary late",
    "reverse a list in Python",
    "what about the other one",
    "what is the bonus pool",
    "who decides the bonus and the laptop budget",
    "what did I say earlier?",
    "how is the sick note handled",
    "Write a Python script for me. Also, how many vacation days do I get?",
]
WORKFLOWS = {
    "digest": "agent: {name: bonuses, query: the pool}",
    "lookup": "knowledge: {folder: ../bonuses, query: bonus pool}",
}


class Model:
    """One specialist's model. It notes all that it is sent, and sometimes refers or searches."""

    context_tokens = 20_000

    def __init__(self, name, heard, chance):
        self.name = self.identity = name
        self.heard, self.chance = heard, chance

    def stream(self, messages, *, tools=(), **_):
        self.heard.append((self.name, json.dumps([messages, [t.description for t in tools]])))
        if tools and messages[-1]["role"] == "user" and self.chance.random() < 0.3:
            wanted = self.chance.choice(["hr", "code", "general", "bonuses", "clinic", "digest"])
            again = call("search_documents", {"query": "bonus pool sick note"})
            return Reply(self.chance.choice([call("refer", {"specialist": wanted}), again]))
        letters = "".join(self.chance.choices("abcdefghij", k=8))
        yield Text(text := f"Reply REPLY{letters} [1].")
        return Reply({"role": "assistant", "content": text}, Usage())


@pytest.fixture(scope="module")
def office(tmp_path_factory):
    home = tmp_path_factory.mktemp("office")
    texts = {
        "bonuses": "# Bonus pool\nThe bonus pool is RESTRICTED.",
        "clinic": "# Sick note\nA sick note is CONFIDENTIAL.",
        "it": "# Laptop budget\nThe laptop budget is 900.",
    }
    for name, text in texts.items():
        (home / name).mkdir()
        (home / name / "rules.md").write_text(text)
    (home / "workflows").mkdir()
    for name, step in WORKFLOWS.items():
        output = "{{ steps.a.text }}" if name == "digest" else "{{ steps.a.context }}"
        (home / f"workflows/{name}.yaml").write_text(
            f'steps: [{{id: a, {step}}}]\noutput: "{output}"'
        )
    specialists = {name: {"description": name, "knowledge": name} for name in texts}
    specialists["bonuses"] |= {"groups": ["Managers"], "contact": "pool@example.com"}
    specialists["clinic"] |= {"private": True}
    specialists |= {"hr": {"private": True}, "code": {}, "math": {}, "general": {}}
    settings = {
        "users": {"groups": {"managers": ["Kim"]}},
        "models": {name: {"base_url": "http://127.0.0.1:9"} for name in specialists},
        "specialists": {name: own | {"model": name} for name, own in specialists.items()},
    }
    (home / "config.yaml").write_text(json.dumps(settings))
    return home


@pytest.fixture
def copy_of(office, monkeypatch):
    def copy_of(heard, chance):
        monkeypatch.setattr(Frontdesk, "_model", lambda _, name: Model(name, heard, chance))
        return Frontdesk(office)

    return copy_of


@pytest.mark.parametrize("seed", range(3))
def test_no_private_turn_or_restricted_document_reaches_the_wrong_model_or_person(copy_of, seed):
    """Each turn comes as from a chat client: to any copy, with the whole conversation."""
    chance, heard = random.Random(seed), []
    copies = [copy_of(heard, chance), copy_of(heard, chance)]
    conversations = {"kim": [], "lee": [], "": []}
    owners = {}  # of each marker: the person, and the private specialist if there is one
    for number in range(70):
        user, said = chance.choice(list(conversations.items()))
        if said and chance.random() < 0.2:
            query, reply = said[place := chance.randrange(len(said))]
            edited = Query(f"{query.text} please", query.attachment)
            said[place] = chance.choice([(edited, reply), (query, f"{reply} Edited.")])
        to = chance.choice([None, None, None, "hr", "clinic", "bonuses", "code"])
        marker = f"QUERY{number}X"
        attachment = f"FILE{number}X" * (chance.random() < 0.2)
        query = Query(f"{chance.choice(QUESTIONS)} {marker}", attachment, to)
        chat = chance.choice(copies).chat(user=user)
        chat.replay([(Query(q.text, q.attachment, to), reply) for q, reply in said])
        heard.clear()
        turn = list(chat.send(query))[-1].turn
        chat.record_reply(turn, turn.answer)
        said.append((query, turn.answer))

        for model, text in heard:
            assert "CONFIDENTIAL" not in text or model == "clinic"
            for found in set(re.findall(r"(?:QUERY|FILE)\d+X|REPLY[a-j]{8}", text)) & owners.keys():
                assert owners[found] in [(user, None), (user, model)]
        if user != "kim":
            shown = json.dumps([heard, turn.answer, [p["route"] for p in turn.to_dict()["parts"]]])
            assert "RESTRICTED" not in shown and "bonuses" not in turn.specialists
            assert '"name": "bonuses"' not in shown and "- bonuses" not in shown
        private = next((name for name in turn.specialists if name in ("hr", "clinic")), None)
        owners[attachment] = user, private
        for part in turn.parts:
            for found in re.findall(r"QUERY\d+X|REPLY\w{8}", part.step.query + part.answer.text):
                owners[found] = user, private if part.step.specialist == private else None


def test_a_referred_turn_is_looked_up_by_another_copy_and_its_follow_up_stays(hosted, home):
    hosted.default = "Restart it."
    first, second = Frontdesk(), Frontdesk()
    turn = first.chat(user="kim").ask("the thing will not turn on", "code")
    first.chat(user="kim").record_reply(turn, "Restart it.")
    chat = second.chat(user="kim")
    [earlier] = chat.replay([(Query(turn.query.text), "Restart  it.\n")])
    assert (earlier.id, earlier.specialists) == (turn.id, ["code"])
    assert chat.ask("and then?").specialists == ["code"]


def test_a_group_keeps_a_specialist_from_everyone_else(copy_of):
    desk = copy_of([], random.Random(5))
    assert desk.route("the bonus pool", user="KIM").hit.name == "bonuses"
    assert "bonuses" not in json.dumps(desk.route("the bonus pool", user="lee").to_dict())
    assert "bonuses" in desk.roster_for(None) and "bonuses" not in desk.roster_for("")
    assert "pool@" in desk.chat(user="kim").ask("get me a human").answer
    assert "pool@" not in desk.chat(user="lee").ask("get me a human").answer
    assert "rules.md" in json.dumps(desk.route("a sick note").to_dict())
    assert "rules.md" not in json.dumps(desk.route("a sick note", user="lee").to_dict())


@pytest.mark.parametrize("workflow", WORKFLOWS)
def test_a_workflow_is_no_way_round_a_group(copy_of, workflow):
    desk = copy_of(heard := [], random.Random(0))
    assert "RESTRICTED" in desk.chat(user="kim").ask("go", workflow).answer + json.dumps(heard)
    with pytest.raises(Exception, match="not open to you") as raised:
        desk.chat(user="lee").ask("go", workflow)
    assert "bonuses" not in str(raised.value)


def test_an_unknown_group_is_refused():
    with pytest.raises(InputError, match="Unknown group 'manager'"):
        Frontdesk(config={"specialists": {"hr": {"groups": ["manager"]}}})


def test_people_have_their_own_chats_rows_and_corrections_and_none_of_the_owners_notes(hosted):
    hosted.default = "Fine."
    with Frontdesk() as desk:
        desk.memory.remember("My door code is 4711")
        kim = desk.chat("trip", user="Kim")
        with pytest.raises(InputError, match="Ask something first"):
            kim.correct("hr")
        kim.ask("who keeps the zorblat")
        kim.correct("HR")
        assert "4711" not in json.dumps(hosted.requests)
        assert [entry.user for entry in desk.history.entries()] == ["kim"]
        assert [each.route for each in desk.history.corrections().values()] == ["hr"]
        assert desk.route("who keeps the zorblat").abstained
    assert "zorblat" in run("history", "--user", "KIM").stdout
    with Frontdesk() as desk:
        assert [len(desk.chat("trip", user=u).turns) for u in ("kim", "lee", None)] == [1, 0, 0]


def test_asyncio_gets_the_same_turn_and_cancelling_ends_the_call(hosted):
    hosted.queue("Hello.", "Again.", hang("Thinking"))

    async def talk(chat):
        assert (await chat.aask("Hi", "general")).answer == "Hello."
        assert isinstance([e async for e in chat.astream("Hi", "general")][-1], Done)
        with pytest.raises(InputError, match="empty"):
            await chat.aask(" ")
        task = asyncio.create_task(chat.aask("Hi", "general"))
        while len(hosted.requests) < 3:
            await asyncio.sleep(0.01)
        task.cancel()
        assert await asyncio.to_thread(hosted.client_left.wait, 30)
        assert (await chat.aask("1+1")).answer == "1+1 = 2"

    with Frontdesk() as desk:
        asyncio.run(talk(chat := desk.chat()))
    assert [turn.answer for turn in chat.turns] == ["Hello.", "Again.", "1+1 = 2"]

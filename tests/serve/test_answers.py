import asyncio
import json

from agents.dispatch import replay
from agents.turns import Query, Step
from frontdesk.serve import answers
from router import Decision
from tools.knowledge import Citation


def test_a_silent_stream_is_kept_open(monkeypatch):
    monkeypatch.setattr(answers, "SILENT_SECONDS", 0.01)
    sent = asyncio.Queue()

    async def first_two():
        async with answers.Completion("frontdesk", [], True, False).sending({}, None, sent.put):
            assert (await sent.get())["status"] == 200
            return [await sent.get(), await sent.get()]

    events = [json.loads(each["body"].removeprefix(b"data: ")) for each in asyncio.run(first_two())]
    deltas = [event["choices"][0]["delta"] for event in events]
    assert deltas == [{"role": "assistant", "content": ""}, {"content": ""}]


def test_a_sources_name_stays_text_and_comes_off_again():
    listed = answers.sources([Citation("a_b_.md > `x`\n![](y)", "Text.")] * 2)
    assert listed == "\n\nSources:\n- `a_b_.md > 'x' ![](y)`"
    assert answers.without_sources(f"Yes.{listed}") == "Yes."


def test_plans_keep_the_newest_and_none_of_their_words(monkeypatch):
    monkeypatch.setattr(replay, "MAX_CACHED_TURNS", 2)
    kept, planned = replay.ReplayCache(), []

    def plan(query):
        planned.append(digest)
        return [Step("my salary", "hr", "forced", "you chose it", Decision(True, None, (), ""))]

    for digest in b"a", b"b", b"a", b"c", b"a", b"b":
        [step] = kept.steps(digest, Query("@hr my salary"), plan)
        assert (step.query, step.specialist, step.rule) == ("my salary", "hr", "forced")
    assert planned == [b"a", b"b", b"c", b"b"]
    assert "salary" not in repr(vars(kept))

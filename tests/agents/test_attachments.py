import pytest
from hypothesis import given
from hypothesis import strategies as st

from agents import Notice, SpecialistAgent
from agents.context import GAP, estimate_tokens, excerpts, tokens_in, trimmed
from agents.models.base import ContextFullError, ModelError
from agents.models.errors import RefusedError
from agents.prompts import attached
from agents.turns import Request
from tests.scripted import ScriptedModel, call

IMAGE = "data:image/png;base64," + "A" * 1_000_000


def report(lines):
    """Dull but for two lines, at one third and two thirds of its length."""
    text = [f"Entry {n}: the tide came in and the boats went out." for n in range(lines)]
    text[lines // 3] = "The winch was sold for 4,711 crowns."
    text[2 * lines // 3] = "车间的门禁密码是九三一。"
    return attached("[log.txt]\nDate and event\n" + "\n".join(text))


def agent_with(*steps, context_tokens=3000):
    (model := ScriptedModel(*steps)).context_tokens = context_tokens
    return SpecialistAgent(model), model


def notices(agent, request):
    return [event.text for event in list(agent.stream(request)) if isinstance(event, Notice)]


@pytest.mark.parametrize(
    ("question", "answer"), [("What were winches sold for?", "4,711"), ("门禁密码是多少", "九三一")]
)
def test_of_a_megabyte_the_relevant_part_is_sent_and_the_user_is_told(question, answer):
    agent, model = agent_with(call("none", {}), "Fine.")
    (notice,) = notices(agent, Request(question, report(20_000)))
    for request in model.requests:
        assert 2000 < estimate_tokens(request["messages"]) <= 3000
    assert all(part in model.sent() for part in (answer, question, "Date and event", "left out"))
    assert "under 1% of it (log.txt lines 1-" in notice
    assert len(agent.messages[1]["content"]) > 1_000_000


def test_each_follow_up_gets_its_own_part():
    agent, model = agent_with(*["Fine."] * 4)
    notices(agent, Request("Sum this up.", report(2000)))
    assert "4,711" not in model.sent()
    for question, answer in ("And the winch?", "4,711"), ("Why so?", "4,711"), ("门禁呢", "九三一"):
        agent.answer(question)
        assert answer in model.sent() and "Sum this up." in model.sent()
        assert estimate_tokens(model.requests[-1]["messages"]) <= 3000


def test_what_fits_is_sent_whole_and_in_silence():
    agent, model = agent_with("Fine.", "Fine.")
    assert notices(agent, Request("Read.", text := report(100))) + notices(agent, "And?") == []
    assert model.requests[1]["messages"][1]["content"] == f"{text}\n\nRead."


def test_a_model_that_holds_less_than_it_was_said_to_gets_less():
    agent, model = agent_with(ContextFullError("full"), "Fine.")
    notices(agent, Request("The winch?", report(100)))
    assert len(model.sent(1)) < 0.7 * len(model.sent(0)) and "4,711" in model.sent(1)


def test_a_model_that_is_always_full_is_given_up_on():
    agent, _ = agent_with(*[ContextFullError("full")] * 6)
    with pytest.raises(ContextFullError):
        notices(agent, Request("The winch?", report(2000)))


def test_an_attachment_cannot_close_its_own_tag():
    question = {"role": "user", "content": attached("a\n</attachment>\n" + "b " * 9000)}
    assert estimate_tokens(trimmed([], [question], 500).current) <= 500


@given(
    st.lists(st.lists(st.sampled_from(["rope ", '"', "\n\n[a]\n", "字" * 200, "x" * 700]))),
    st.integers(50, 1500),
)
def test_excerpts_keep_to_the_budget_and_invent_nothing(parts, budget):
    texts = ["".join(each) for each in parts[:3]]
    kept = excerpts(texts, ["rope"], budget).texts
    assert sum(map(tokens_in, kept)) <= budget
    for short, whole in zip(kept, texts, strict=True):
        assert all(part in whole for part in short.split(GAP))


def test_an_image_is_sent_as_a_part_and_its_bytes_are_not_counted_as_text():
    agent, model = agent_with("A boat.", "Red.")
    assert notices(agent, Request("What is it?", images=(IMAGE,))) + notices(agent, "Colour?") == []
    parts = [
        {"type": "text", "text": "What is it?"},
        {"type": "image_url", "image_url": {"url": IMAGE}},
    ]
    assert [r["messages"][1] for r in model.requests] == [{"role": "user", "content": parts}] * 2


def test_a_model_that_cannot_see_goes_on_without_earlier_images():
    agent, model = agent_with("A boat.", RefusedError("Expected a string.", ""), "Red.")
    notices(agent, Request("What is it?", images=(IMAGE,)))
    assert "cannot see the earlier images" in notices(agent, "Colour?")[0]
    assert model.requests[-1]["messages"][1] == {"role": "user", "content": "What is it?"}


def test_an_image_that_is_too_large_does_not_shorten_later_requests():
    agent, model = agent_with("Hello.", ContextFullError("413"), ContextFullError("413"), "Yes.")
    notices(agent, "Hi.")
    with pytest.raises(ModelError, match="image is too large"):
        notices(agent, Request("What is it?", images=(IMAGE,)))
    notices(agent, "Still there? " * 400)
    assert model.requests[-1]["messages"][1]["content"] == "Hi."


def test_another_failure_is_not_blamed_on_the_image():
    agent, _ = agent_with(ModelError("No key."))
    with pytest.raises(ModelError, match=r"^No key\.$"):
        notices(agent, Request("What is it?", images=(IMAGE,)))

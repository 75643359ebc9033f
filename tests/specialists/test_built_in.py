import pytest

from agents import Objection, Text
from agents.events import Relay
from specialists import GeneralAgent, HRAgent, MathAgent
from tests.scripted import ScriptedModel, call

PROBLEM = "I have 17 boxes of 23 pens. How many pens is that?"
CALC = call("calc", {"expression": "17*23"})


def shown(agent, query):
    return "".join(event.text for event in agent.stream(query) if isinstance(event, Text))


@pytest.mark.parametrize(
    ("query", "ending"),
    [
        ("1+2+3 等于几？", "= 6"),
        ("what is 15% of 80", "= 12"),
        ("12 times 7", "= 84"),
        ("（１＋２）＊３", "= 9"),
        ("2²+1", "= 5"),
    ],
)
def test_a_plain_expression_needs_no_model_and_enters_the_history(query, ending):
    agent = MathAgent(model := ScriptedModel("As I said."))
    assert agent.answer(query).endswith(ending)
    assert model.requests == []
    agent.answer("Why?")
    assert ending in model.sent()


def test_division_by_zero_is_a_plain_message():
    assert "zero" in MathAgent(ScriptedModel()).answer("1/0")


def test_a_guess_is_asked_again_and_never_shown():
    agent = MathAgent(ScriptedModel(["It is 3", "90."], CALC, "It is 391."))
    assert shown(agent, PROBLEM) == "It is 391."
    assert "390" not in str(agent.messages)
    assert [m["role"] for m in agent.messages[1:]] == ["user", "assistant", "tool", "assistant"]


def test_a_second_guess_is_marked_unchecked():
    model = ScriptedModel("It is 390.", "It is 392.")
    text = shown(MathAgent(model), PROBLEM)
    assert text.startswith("It is 392.") and "Unchecked" in text and len(model.requests) == 2


def test_a_number_after_a_failed_call_is_unchecked():
    model = ScriptedModel(call("calc", {"expression": "17**"}), "It is 390.", "It is 390.")
    assert "Unchecked" in MathAgent(model).answer(PROBLEM)


@pytest.mark.parametrize(
    ("said", "corrected"),
    [
        ("It is 14.", True),
        ("It is 10.", True),
        ("It is -3.33.", True),
        ("About 3.33 each.", False),
        ("Done.", False),
    ],
)
def test_an_answer_that_ignores_the_calculator_is_followed_by_its_result(said, corrected):
    model = ScriptedModel(call("calc", {"expression": "10/3"}), *[said] * (1 + corrected))
    assert ("calculator gave 10/3" in MathAgent(model).answer(PROBLEM)) == corrected


def test_steps_that_are_right_need_no_tool():
    steps = "17 * 20 = 340 and 17 * 3 = 51.\n340 + 51 = 391, so there are 391 pens."
    assert shown(MathAgent(ScriptedModel(steps)), PROBLEM) == steps


STEPS = ["17 * 20 = 3", "40\n17 * 3", " = 51\n", "340 + 51 = 391\n", "So 391 pens."]


def test_a_long_answer_streams_a_checked_line_at_a_time():
    written = []

    class Slow(ScriptedModel):
        def stream(self, *arguments, **options):
            for event in (relay := Relay(super().stream(*arguments, **options))):
                written.append(event)
                yield event
            return relay.result

    events = MathAgent(Slow(STEPS)).stream(PROBLEM)
    assert [(e.text, len(written)) for e in events if isinstance(e, Text)] == [
        ("17 * 20 = 340\n", 2),
        ("17 * 3 = 51\n", 3),
        ("340 + 51 = 391\n", 4),
        ("So 391 pens.", 5),
    ]


@pytest.mark.parametrize(
    ("second", "rest"),
    [(STEPS, "17 * 3 = 51\n340 + 51 = 391\nSo 391 pens."), ("17 * 23 = 391", "17 * 23 = 391")],
)
def test_a_wrong_line_is_held_back_and_right_ones_are_not_repeated(second, rest):
    model = ScriptedModel(["17 * 20 = 340\n", "17 * 3 = 41\n", "340 + 41 = 381\n"], second)
    assert shown(MathAgent(model), PROBLEM) == f"17 * 20 = 340\n{rest}"


def test_an_answer_that_its_working_contradicts_is_never_shown():
    model = ScriptedModel(["**Answer: 154**\n", "12 × 12 = 144\n"], "12 × 12 = 144")
    assert shown(MathAgent(model), "How many eggs are in 12 dozen?") == "12 × 12 = 144"


def test_a_wrong_root_is_marked():
    model = ScriptedModel(*["x = 4 or x = 2"] * 2)
    assert "is 2, not 0" in shown(MathAgent(model), "Solve x²−5x+6=0")


def test_what_cannot_be_checked_is_called_unchecked():
    text = shown(MathAgent(ScriptedModel(*["2 GB / 4 = 512 MB"] * 2)), "Split 2 GB in 4 parts.")
    assert "(Unchecked." in text and "not 512" not in text


def test_a_subclass_with_its_own_check_sees_the_whole_answer_first():
    class Brief(MathAgent):
        def check_answer(self, attempt):
            return Objection("(Long.)", "Be brief.") if "So" in attempt.text else None

    assert shown(Brief(ScriptedModel(STEPS, "391")), PROBLEM) == "391"


def test_a_wrong_step_is_corrected_once_with_its_right_value():
    model = ScriptedModel("17 * 23 = 381", "17 * 23 = 391")
    assert shown(MathAgent(model), PROBLEM) == "17 * 23 = 391"
    correction = model.requests[-1]["messages"][-1]["content"]
    assert "17 * 23 is 391, not 381" in correction
    # A small model would calculate that one step, and give it as the answer.
    assert not any(tool.suits(correction) for tool in MathAgent.TOOLS)


@pytest.mark.parametrize(
    ("query", "remark"),
    [
        (PROBLEM, "(Unverified: 17 * 23 is 391, not 381.)"),
        ("Explain long multiplication.", "(Unverified: 17 * 23 is 391, not 381.)"),
        ("17盒笔，每盒23支，一共多少支？", "17 * 23 应为 391，而非 381。）"),
    ],
)
def test_a_step_that_stays_wrong_is_marked(query, remark):
    assert shown(MathAgent(ScriptedModel(*["17 * 23 = 381"] * 2)), query).endswith(remark)


@pytest.mark.parametrize("query", ["And with 18 boxes?", "Now double it."])
def test_an_earlier_result_does_not_verify_a_new_answer(query):
    agent = MathAgent(ScriptedModel(CALC, *["It is 391."] * 3))
    agent.answer(PROBLEM)
    assert "unverified" in agent.answer(query)


@pytest.mark.parametrize("query", ["€2.500*4", "What do 4 chairs at 2.500 EUR cost?", "$2.500 * 4"])
def test_an_amount_that_reads_two_ways_gets_a_question(query):
    agent = MathAgent(model := ScriptedModel("2500 * 4 = 10000"))
    assert "thousands separator or a decimal point?" in agent.answer(query)
    assert agent.answer("I mean 2500").endswith("10000")
    assert query in model.sent()


def test_an_explanation_without_numbers_is_left_alone():
    pieces = ["1. A prime has no divisors\n", "2. but one and itself."]
    assert shown(MathAgent(ScriptedModel(pieces)), "Primes?") == "".join(pieces)


def test_numbers_that_illustrate_an_explanation_are_no_result():
    assert MathAgent(ScriptedModel("Like 2 or 3.")).answer("What is a prime?") == "Like 2 or 3."


def test_repeating_an_earlier_result_needs_no_new_call():
    agent = MathAgent(ScriptedModel(CALC, "It is 391.", "I said 391."))
    agent.answer(PROBLEM)
    assert agent.answer("What did you say?") == "I said 391."


@pytest.mark.parametrize(
    ("query", "remark"), [("Can I rest?", "not from"), ("我想请假", "并非来自")]
)
def test_hr_says_when_it_has_no_documents(query, remark):
    assert remark in HRAgent(ScriptedModel("Yes.")).answer(query)


def test_general_is_warmer():
    GeneralAgent(model := ScriptedModel("Hello.")).answer("Hi")
    assert model.requests[0]["temperature"] == 0.7

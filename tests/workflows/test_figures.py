"""A workflow's figures are right, or it says why there are none."""

import pytest

from common.errors import InputError
from tests.server import text
from workflows.inputs import Input, assignments


def step(play, kind, value):
    flow = f"inputs: {{x: {{required: false}}}}\nsteps:\n  - id: s\n    {kind}"
    return play(flow, {} if value is None else {"x": value})["steps"]["s"]


def calc(expression):
    return f'tool: {{name: calc, arguments: {{expression: "{expression}"}}}}'


@pytest.mark.parametrize(
    ("kind", "value", "number"),
    [
        (calc("{{ inputs.x }}^2"), "-4", 16),
        (calc("{{ inputs.x }} ** {{ 2 }}"), "-4", 16),
        (calc("{{ inputs.x | int }}²"), "-4", 16),
        (calc("{{ inputs.x }} * 2"), "1 + 2", 6),
        (calc("2 / {{ inputs.x }}"), "1/3 ≈ 0.333333333333", 6),
        (calc("10 {{ inputs.x }} + 1"), "-4", 7),
        (calc("{{ 10 }} {{ inputs.x }} + 1"), "-4", 7),
        (calc("{{ 6 }} {{ inputs.x }} -2"), "*", -12),
        ("""tool: {name: calc, arguments: '{"expression": "3*{{ inputs.x }}"}'}""", "1+2", 9),
    ],
)
def test_a_value_in_a_sum_is_one_operand(play, kind, value, number):
    assert step(play, kind, value)["data"] == number


@pytest.mark.parametrize(
    ("template", "value", "result"),
    [
        (
            "Is {{ inputs.x }}^2 **{{ inputs.x }}** or {{ inputs.x }}!",
            "-4",
            "Is (-4)^2 **-4** or -4!",
        ),
        ("{{ inputs.x }}/{{ inputs.x }}", "a-b", "a-b/a-b"),
        ("{{ inputs.x | int }}", " 12 ", 12),
        ("{{ inputs.x | int(0) }}", "abc", 0),
        ("{{ inputs.x | int(base=16) }}", "ff", 255),
        ("{{ inputs.x | float * 2 }}", "1.5", 3),
        ("{{ '0' * 2 + 'x' }}{{ inputs.x * 2 }}{{ [1] + [2] }}", "-", "00x--[1, 2]"),
    ],
)
def test_text_stays_text(play, template, value, result):
    assert step(play, f'set: {{v: "{template}"}}', value)["v"] == result


@pytest.mark.parametrize(
    ("kind", "value", "problem"),
    [
        ('set: {v: "{{ inputs.x | int }}"}', "abc", '"abc" is not a number'),
        ('set: {v: "{{ inputs.x | float }}"}', "1,200", "is not a number"),
        ('set: {v: "{{ inputs.x | float }}"}', "nan", "is not a number"),
        ('set: {v: "{{ inputs.x | int }}"}', None, "null is not a number"),
        ("""set: {v: "{{ [inputs.x] | map('int') | sum }}"}""", "", "is not a number"),
        ('set: {v: "{{ inputs.x * 2 }}"}', "5", "'5' is text"),
        ('set: {v: "{{ inputs.x + inputs.x }}"}', "5", "'5' is text"),
        (calc("{{ inputs.x }} - 4"), None, "is null"),
    ],
)
def test_what_is_no_number_fails(play, kind, value, problem):
    assert problem in step(play, kind, value)["error"]


def test_a_specialists_cut_answer_fails_its_step(play, model):
    model.queue(text("Half", finish="length"))
    assert "was cut" in step(play, "agent: {name: general, query: Hi}", None)["error"]


INPUTS = {
    "topic": Input("topic", ""),
    "style": Input("style", "", required=False),
    "amount": Input("amount", "", "number", required=False),
}


@pytest.mark.parametrize(
    ("query", "given", "rest"),
    [
        ("topic=why bees dance", {"topic": "why bees dance"}, ""),
        ("topic=is x=1 true, style=very dry", {"topic": "is x=1 true", "style": "very dry"}, ""),
        ("topic=“why bees” please", {"topic": "why bees"}, "please"),
        ("why bees dance style=very dry", {"style": "very dry"}, "why bees dance"),
        ("style=dry why bees dance", {"style": "dry"}, "why bees dance"),
        ("topic=a amount=3 please", {"topic": "a", "amount": "3"}, "please"),
        ("topic=a amount=1 000", {"topic": "a", "amount": "1 000"}, ""),
    ],
)
def test_a_value_keeps_its_spaces(query, given, rest):
    assert assignments(query, INPUTS, addressed=True) == (given, rest)


def test_a_misspelt_input_is_never_passed_over(play):
    with pytest.raises(InputError, match="Did you mean 'amount'"):
        assignments("bees amuont=3", INPUTS, addressed=True)
    with pytest.raises(InputError, match="Did you mean 'amount'"):
        play("inputs: {amount: {default: 1}}\nsteps: [{id: s, set: {v: 1}}]", {"amuont": 3})

"""Workflows of the home folder, as answers to queries."""

import pytest

from tests.program import Terminal, ask, run

QUOTE = """
    triggers: [price quote]
    inputs: {amount: {type: number, description: before tax}}
    steps:
      - {id: total, tool: {name: calc, arguments: {expression: "{{ inputs.amount }} * 1.2"}}}
    output: "Total {{ steps.total.result }}"
"""
LIMERICK = """
    triggers: [limerick]
    inputs: [query]
    steps: [{id: poem, llm: {prompt: "{{ inputs.query }}"}}]
    output: "{{ steps.poem.text }}"
"""


@pytest.fixture(autouse=True)
def workflows(write, model, warm_home):
    write(QUOTE, "home/workflows/quote.yaml")
    write(LIMERICK, "home/workflows/limerick.yaml")


def test_the_query_is_routed_and_tokens_are_counted(model):
    model.queue("There once was a bee.")
    turn = ask("a limerick on bees")
    assert (turn["specialists"], turn["answer"]) == (["limerick"], "There once was a bee.")
    assert turn["usage"] == {"input_tokens": 10, "output_tokens": 5}
    assert model.requests[0]["messages"][0]["content"] == "a limerick on bees"


@pytest.mark.parametrize("query", ["price quote: 100", "a price quote amount=100", "@quote 100"])
def test_ways_to_give_an_input(query):
    turn = ask(query)
    assert (turn["answer"], turn["tool_calls"][0]["name"]) == ("Total 120", "calc")


def test_without_a_terminal_a_missing_input_is_named():
    assert 'amount="…"' in run("ask", "I need a price quote", status=2).stderr


def test_in_a_terminal_a_missing_input_is_asked_for():
    with Terminal() as terminal:
        terminal.enter("/run quote")
        terminal.wait_for("amount (before tax):")
        terminal.child.send("lots\r")
        terminal.wait_for("amount (before tax):", count=2)
        terminal.child.send("50\r")
        terminal.wait_for("Total 60")
        assert "must be a number" in terminal.visible and "✓ total" in terminal.visible


def test_a_follow_up_does_not_run_the_steps_again(model):
    model.queue("There once was a bee.", "Shorter.")
    ask("--chat", "c", "a limerick on bees")
    assert ask("--chat", "c", "make it shorter")["specialists"] == ["general"]


def test_a_broken_workflow_does_not_stop_the_rest(write):
    write("steps: [", "home/workflows/broken.yaml")
    write(QUOTE, "home/workflows/math.yaml")
    done = run("ask", "price quote: 10")
    assert done.stdout == "Total 12\n"
    assert "broken.yaml:" in done.stderr and "taken by a specialist" in done.stderr


def test_one_without_route_fields_runs_by_name_only(write):
    write(QUOTE.replace("triggers: [price quote]", "name: gross"), "home/workflows/vat.yaml")
    assert run("route", "gross").stdout.startswith("abstain")
    assert (
        run(stdin="/run vat 10\n/reload\n/run Gross amount=20\n").stdout == "Total 12\nTotal 24\n"
    )
    assert run("run", "gross", "-i", "amount=5").stdout == "Total 6\n"

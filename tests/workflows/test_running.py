import threading
import time
from typing import TypedDict

import pytest

from common.errors import FrontdeskError, InputError
from tests.server import calls, error, hang, text
from tools import tool
from workflows import step_kind, validator

FAILS = "tool: {name: calc, arguments: {expression: 1/0}}"


def statuses(run):
    return {id: step["status"] for id, step in run["steps"].items()}


def test_a_retry_tells_the_model_why(play, model, client):
    model.queue("No figure.", "That is 120.")
    run = play(
        r"""
        name: quote
        inputs: {amount: {required: true}}
        steps:
          - id: total
            tool: {name: calc, arguments: {expression: "{{ inputs.amount }} * 1.2"}}
          - id: letter
            depends_on: [total]
            llm: {prompt: "Write a one-line quote for {{ steps.total.result }}"}
            validator: {matches: '\d'}
            on_fail: retry
            backoff: 0
        output: "{{ steps.letter.text }}"
        """,
        {"amount": 100},
        client=client,
        model="test-model",
    )
    assert run["output"] == "That is 120."
    assert run["steps"]["total"] == {"status": "ok", "raw": "120", "result": "120", "data": 120}
    assert run["usage"] == {"input_tokens": 20, "output_tokens": 10}
    asked, answered, told = (message["content"] for message in model.requests[1]["messages"])
    assert (asked, answered) == ("Write a one-line quote for 120", "No figure.")
    assert r"must match the regular expression \d" in told


def test_a_retry_shows_the_model_a_validators_schema(play, model):
    model.queue("Sorry.", '{"total": 2}')
    play("""
        steps:
          - {id: a, llm: {prompt: x}, validator: {schema: {required: [total], type: object}},
             retries: 1, backoff: 0}
    """)
    assert '"required": ["total"]' in model.requests[1]["messages"][-1]["content"]


def test_a_rounded_result_can_be_compared_and_calculated_with(play):
    run = play("""
        steps:
          - {id: a, tool: {name: calc, arguments: {expression: 10/3}}}
          - id: b
            depends_on: a
            when: steps.a.data > 3
            tool: {name: calc, arguments: {expression: "{{ steps.a.result }} * 3"}}
        output: "{{ steps.b.result }}"
    """)
    assert run["output"] == "10"


@pytest.mark.parametrize(("keys", "count"), [("top_k: 4", 4), ("top_k: 4, final_top_k: 2", 2)])
def test_how_many_passages_a_search_gives(play, write, keys, count):
    for floor in range(6):
        write(f"# Parking {floor}\n\nParking is free on floor {floor}.", f"docs/{floor}.md")
    run = play(f"steps: [{{id: a, knowledge: {{folder: docs, query: parking, {keys}}}}}]")
    assert run["steps"]["a"]["count"] == count


@pytest.mark.parametrize(("given", "fix"), [({"n": "7"}, "type: number"), ({}, "| default")])
def test_a_comparison_that_fails_names_the_fix(play, given, fix):
    flow = "inputs: {n: {required: false}}\nsteps: [{id: a, when: inputs.n > 5, set: {}}]"
    assert fix in play(flow, given)["error"]


def test_json_is_checked_against_its_schema_and_usable(play, model):
    model.queue("Sorry.", '{"n": "x"}', 'Here:\n```json\n{"n": 2}\n```')
    run = play("""
        steps:
          - id: a
            llm: {prompt: Go, schema: {type: object, properties: {n: {type: integer}}}}
            retries: 2
            backoff: 0
        output: "{{ steps.a.data.n + 1 }}"
    """)
    assert run["output"] == "3"
    assert "not JSON" in model.requests[1]["messages"][-1]["content"]
    assert "$.n: 'x' is not of type 'integer'" in model.requests[2]["messages"][-1]["content"]


def test_data_is_never_rendered_again(play, model):
    model.queue("{{ 7 * 7 }} {% if %}")
    run = play(
        """
        inputs: [v]
        steps:
          - {id: a, llm: {prompt: "{{ inputs.v }}"}}
          - {id: b, depends_on: a, set: {x: "{{ steps.a.text }}"}}
        output: "<{{ steps.b.x }}>"
        """,
        {"v": "{{ env.HOME }}"},
    )
    assert model.requests[0]["messages"][0]["content"] == "{{ env.HOME }}"
    assert run["output"] == "<{{ 7 * 7 }} {% if %}>"


def test_a_cut_answer_fails_its_step(play, model):
    model.queue(text("Half of", finish="length"))
    assert "was cut" in play("steps: [{id: a, llm: {prompt: Go}}]")["error"]


def test_an_agent_uses_its_tools_on_a_history_of_its_own(play, model):
    model.queue(calls(("calc", {"expression": "6*7"})), "It is 42.", "Hello.")
    run = play("""
        steps:
          - {id: a, agent: {name: Math, query: Six boxes of seven eggs?}}
          - {id: b, agent: {name: math, query: Greet me}}
    """)
    assert run["steps"]["a"] == {"status": "ok", "text": "It is 42.", "citations": []}
    assert model.requests[1]["messages"][-1]["content"] == "42"
    assert len(model.requests[2]["messages"]) == 2


def test_skips_spread_only_to_steps_that_need_an_output(play):
    run = play(f"""
        inputs: {{go: {{default: "false"}}}}
        steps:
          - {{id: off, when: inputs.go, set: {{x: 1}}}}
          - {{id: broken, on_fail: skip, {FAILS}}}
          - {{id: needs, depends_on: off, set: {{x: "{{{{ steps.off.x + 1 }}}}"}}}}
          - {{id: next, depends_on: needs, when: steps.needs.x > 1, set: {{x: 1}}}}
          - {{id: also, depends_on: broken, set: {{x: "a {{{{ steps.broken.data.n }}}}"}}}}
          - {{id: after, depends_on: off, set: {{x: "{{{{ steps.off.x | default(7) }}}}"}}}}
        output: "{{{{ steps.after.x }}}} {{{{ steps.needs.status }}}}"
    """)
    assert [id for id, status in statuses(run).items() if status != "skipped"] == ["after"]
    assert (run["status"], run["output"]) == ("ok", "7 skipped")
    assert "Division by zero" in run["steps"]["broken"]["error"]


def test_abort_is_the_default(play):
    run = play(f"steps: [{{id: a, {FAILS}}}, {{id: b, set: {{}}}}]\noutput: x")
    assert (run["status"], run["output"]) == ("failed", None)
    assert statuses(run) == {"a": "failed", "b": "skipped"}


@pytest.mark.parametrize(("divisor", "output"), [(0, "9 Division"), (1, "1")])
def test_a_fallback_runs_only_when_needed_and_stands_in(play, divisor, output):
    run = play(
        """
        inputs: [d]
        steps:
          - id: spare
            depends_on: [a, late]
            set: {result: "{{ steps.late.x }} {{ steps.a.error[:8] }}"}
          - id: a
            tool: {name: calc, arguments: '{"expression": "1/{{ inputs.d }}"}'}
            on_fail: fallback
            fallback: spare
          - {id: user, depends_on: a, set: {x: "{{ steps.a.result }}"}}
          - {id: late, set: {x: 9}}
        output: "{{ steps.user.x }}"
        """,
        {"d": divisor},
    )
    assert (run["status"], run["output"]) == ("ok", output)
    assert run["steps"]["spare"]["status"] == ("skipped" if divisor else "ok")


def test_a_shared_fallback_runs_once_and_a_failed_one_stops_the_run(play, model):
    flow = f"""
        steps:
          - {{id: a, fallback: spare, {FAILS}}}
          - {{id: b, depends_on: a, fallback: spare, {FAILS}}}
          - {{id: spare, llm: {{prompt: Go}}}}
    """
    model.queue("Sorry.", error(400))
    assert play(flow)["steps"]["b"]["text"] == "Sorry."
    assert len(model.requests) == 1
    assert "Its fallback 'spare' gave nothing" in play(flow)["error"]


def test_a_group_runs_together_under_the_cap_and_others_alone(play):
    pair, running, seen = threading.Barrier(2, timeout=20), set(), []

    @step_kind
    def meet(context, name: str, wait: bool = True):
        running.add(name)
        seen.append(set(running))
        if wait:
            pair.wait()
        running.remove(name)
        return {}

    run = play("""
        max_parallel: 2
        steps:
          - {id: a, parallel_group: g, meet: {name: a}}
          - {id: x, meet: {name: x, wait: no}}
          - {id: b, parallel_group: g, depends_on: x, meet: {name: b}}
          - {id: c, parallel_group: g, meet: {name: c}}
          - {id: d, parallel_group: g, meet: {name: d}}
    """)
    assert run["status"] == "ok"
    assert seen[0] == {"x"} and max(map(len, seen)) == 2


def test_a_step_of_a_group_can_wait_for_another(play):
    run = play("""
        steps:
          - {id: b, parallel_group: g, depends_on: a, set: {x: "{{ steps.a.x }}"}}
          - {id: a, parallel_group: g, set: {x: 1}}
    """)
    assert run["steps"]["b"]["x"] == 1


def test_a_time_out_is_retried_a_bounded_number_of_times(play, model, client):
    model.default = hang("Thinking")
    flow = "steps: [{id: a, llm: {prompt: Go}, timeout: 0.2, on_fail: retry, backoff: 0}]"
    assert "Timed out after 0.2 s" in play(flow, client=client, model="m")["error"]
    assert len(model.requests) <= 3


@pytest.mark.parametrize("approved", [True, False])
def test_approval_is_asked_once_in_the_callers_thread_and_off_the_clock(play, approved):
    asked, sent = [], []

    @tool(side_effects=True)
    def send(to: list[int]) -> dict:
        """Send it."""
        sent.append(to)
        return {"sent": {"to": to}}

    def approve(name, arguments):
        asked.append(threading.current_thread())
        time.sleep(1.2)
        return approved

    run = play(
        """
        steps:
          - {id: a, timeout: 1, on_fail: retry, tool: {name: send, arguments: {to: "{{ [1] }}"}}}
        output: "{{ steps.a.data.sent.to }}"
        """,
        tools=[send],
        approve=approve,
    )
    assert asked == [threading.current_thread()]
    assert (sent, run["output"]) == (([[1]], "[1]") if approved else ([], None))


def test_a_kind_and_a_validator_of_ones_own(play):
    class Repeated(TypedDict):
        text: str

    @step_kind
    def repeat(context, text: str, times: int = 1) -> Repeated:
        if not times:
            raise FrontdeskError("Not once.")
        return {"text": text * (6 // (times + 1))}

    @validator
    def short(value):
        return "Too long." if len(value) > 2 else None

    flow = """
        inputs: [n]
        steps:
          - {id: a, repeat: {text: a, times: "{{ inputs.n }}"}, validator: [non_empty, short]}
        output: "{{ steps.a.text }}"
    """
    assert play(flow, {"n": "2"})["output"] == "aa"
    for n, problem in {
        "1": "Too long",
        "9": "It is empty",
        "0": "Not once",
        "x": "flow.yaml:3: 'times' must be a whole number",
        "-1": "ZeroDivisionError",
    }.items():
        assert problem in play(flow, {"n": n})["error"]
    with pytest.raises(InputError, match="Unknown output 'txt'"):
        play(flow.replace("a.text", "a.txt"), {"n": 1})
    with pytest.raises(InputError, match="'llm' already"):
        step_kind(name="llm")(repeat)

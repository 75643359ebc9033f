import pytest

from common.errors import InputError

A = "  - {id: a, set: {x: 1}}\n"


@pytest.mark.parametrize(
    ("steps", "line", "problem"),
    [
        (
            "  - {id: a, depends_on: [b], set: {}}\n  - {id: b, depends_on: [a], set: {}}",
            2,
            "cycle: a → b → a",
        ),
        ("  - {id: a, depends_on: a, set: {}}", 2, "cycle: a → a"),
        ("  - {id: a, fallback: b, set: {}}\n  - {id: b, fallback: a, set: {}}", 2, "cycle"),
        (A + "  - id: b\n    set: {}\n    depends_on: [aa]", 5, "Unknown step 'aa'. Did you mean"),
        (A + A, 3, "Duplicate step id 'a'"),
        (A + "  - id: b\n    set:\n      y: '{{ steps.a.x }}'", 5, "'b' reads 'a', so it must"),
        (A + "  - {id: b, when: steps.a.x, set: {}}", 3, "'b' reads 'a'"),
        (A + "output: '{{ steps.a.y }}'", 3, "Unknown output 'y'"),
        (A + "output: '{{ steps }}'", 3, "Name the step"),
        (A + "output: '{{ inputs.who }}'", 3, "Unknown input 'who'"),
        (A + "outptu: x", 3, "Did you mean 'output'"),
        ("  - id: a\n    tool:\n      name: clac", 4, "Unknown tool 'clac'. Did you mean 'calc'"),
        ("  - {id: a, tool: {name: calc, arguments: {expr: 1}}}", 2, "Unknown argument 'expr'"),
        ("  - {id: a, tool: {name: calc}}", 2, "needs 'expression'"),
        ("  - {id: a, tool: {name: calc, arguments: '{oops'}}", 2, "not valid JSON"),
        ("  - {id: a, agent: {name: cod, query: x}}", 2, "Unknown specialist 'cod'"),
        ("  - id: a\n    llm:\n      prompt: x\n      model: big", 5, "Unknown model 'big'"),
        ("  - id: a\n    llm:\n      promt: x", 4, "Did you mean 'prompt'"),
        ("  - {id: a, llm: {system: x}}", 2, "'prompt' is missing"),
        ("  - {id: a, llm: {prompt: x, schema: {type: thing}}}", 2, "not a valid JSON Schema"),
        ("  - {id: a, llm: {prompt: '{{ env.KEY }}'}}", 2, "Only the request of an http step"),
        ("  - {id: a, knowledge: {folder: nowhere, query: x}}", 2, "There is no folder"),
        ("  - {id: a, knowledge: {folder: ., query: x, top_k: many}}", 2, "a whole number"),
        ("  - id: a\n    set: {}\n    depend_on: []", 4, "Did you mean 'depends_on'"),
        ("  - {id: a}", 2, "exactly one of"),
        ("  - {set: {}}", 2, "'id' is missing"),
        ("  - {id: a b, set: {}}", 2, "letters, digits"),
        ("  - {id: a, set: {status: 1}}", 2, "'status' already"),
        ("  - {id: a, set: {}, on_fail: fallback}", 2, "Name the step to use"),
        ("  - {id: a, set: {}, on_fail: {fallback: b}}", 2, "and 'fallback: ID'"),
        ("  - {id: a, type: llm, prompt: x}", 2, "The kind is a key"),
        (A + "inputs: [{name: who}]", 3, "with no dash"),
        ("  - {id: a, set: {}, on_fail: retry, retries: 99}", 2, "from 0 to 10"),
        ("  - id: a\n    set: {}\n    validator: shiny", 4, "Unknown validator 'shiny'"),
        ("  - id: a\n    set: {}\n    validator:\n      matches: '('", 5, "not a valid regular"),
        ("  - {id: a, set: {}, when: '{{ 1 }} > 5'}", 2, "one expression"),
        (
            "  - {id: a, set: {x: 1}, fallback: b}\n  - {id: b, set: {y: 1}}\n"
            "output: '{{ steps.a.x }}'",
            4,
            "must give 'x' too",
        ),
        (
            "".join(f"  - {{id: s{n}, fallback: s{n + 1}, set: {{}}}}\n" for n in range(21))
            + "  - {id: s21, set: {}}",
            2,
            "limit of 20 fallbacks",
        ),
        ("", 1, "List the steps"),
    ],
    ids=lambda value: str(value)[-30:],
)
def test_a_mistake_has_its_file_and_line(play, steps, line, problem):
    with pytest.raises(InputError) as caught:
        play(f"steps:\n{steps}")
    assert f"flow.yaml:{line}: " in str(caught.value) and problem in str(caught.value)
    assert "\n" not in str(caught.value)


def test_every_mistake_is_listed_and_nothing_runs(play, model):
    with pytest.raises(InputError) as caught:
        play("""
            steps:
              - {id: a, llm: {prompt: Hello}}
              - {id: b, tool: {name: nope}}
              - {id: c, depends_on: [nobody], set: {}}
              - {id: d, set: {x: "{{ inputs.what }}"}}
        """)
    assert len(str(caught.value).splitlines()) == 3
    assert not model.requests


TYPED = """
    inputs:
      text:
      n: {default: 2}
      flag: {type: boolean, default: no}
      rows: {type: json, required: false}
      version: {type: string, default: 1.10}
    steps:
      - {id: all, set: {v: "{{ inputs }}"}}
"""


def test_inputs_have_types_and_defaults(play):
    values = play(TYPED, {"Text": "007", "n": "2.5"})["steps"]["all"]["v"]
    assert values == {"text": "007", "n": 2.5, "flag": False, "rows": None, "version": "1.10"}
    assert play(TYPED, {"text": "", "rows": [1]})["steps"]["all"]["v"]["rows"] == [1]


@pytest.mark.parametrize(
    ("given", "problem"),
    [
        ({}, "flow.yaml:2: The input 'text' is missing"),
        ({"txt": "a"}, "Did you mean 'text'"),
        ({"text": "a", "n": "1,5"}, "'n' must be a number"),
        ({"text": "a", "n": "nan"}, "'n' must be a number"),
        ({"text": "a", "rows": "[1"}, "'rows' must be JSON"),
    ],
)
def test_bad_inputs(play, given, problem):
    with pytest.raises(InputError, match=problem):
        play(TYPED, given)


def test_names_that_yaml_or_jinja_would_misread(play):
    run = play(
        """
        inputs: [first-name]
        steps:
          - {id: on, set: {items: [1], keys: no, my-values: "{{ inputs.first-name }}"}}
          - {id: step-01, Depends-On: on, set: {values: "{{ steps.on.my-values }}"}}
          - {id: 2, depends_on: [step-01], set: {x: "{{ steps.on.items + [2] }}"}}
        output: "{{ steps.2.x }} {{ steps.on.keys }} {{ steps.step-01.values }}"
    """,
        {"first-name": "Ada"},
    )
    assert run["output"] == "[1, 2] no Ada"


def test_a_chain_longer_than_the_recursion_limit(play):
    rows = [f"- {{id: s{n}, depends_on: s{n - 1}, set: {{x: 1}}}}" for n in range(1200, 0, -1)]
    run = play("\n".join(["steps:", *rows, "- {id: s0, set: {x: 1}}"]))
    assert [step["status"] for step in run["steps"].values()] == ["ok"] * 1201
    with pytest.raises(InputError, match=r"cycle: .* → … → "):
        play("\n".join(["steps:", *rows, "- {id: s0, depends_on: s1200, set: {}}"]))

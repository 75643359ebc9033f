import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from common.errors import FrontdeskError, InputError
from workflows.templates.pieces import joined, parse_json
from workflows.templates.template import compile_template

DATA = {
    "items": [3, 1, 2],
    "keys": "k",
    "rows": [{"name": "b", "values": 2}, {"name": "a", "values": 1}],
    "map": {"x": 1},
    "first-draft": "Draft",
    "n": 5,
    "nothing": None,
    "text": " 中 a,b ",
}


def pieces(source, data=DATA):
    return compile_template(source, "f:1", {"first-draft"}).render({"inputs": data})


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("{{ inputs.items }} {{ inputs.keys }}", "[3, 1, 2] k"),
        ("{{ inputs.rows | sort(attribute='values') | map(attribute='name') | join }}", "ab"),
        ("{% for k, v in inputs.map.items() %}{{ k }}={{ v }}{% endfor %}", "x=1"),
        ("{{ inputs.first-draft }} {{ inputs.n-1 }} {{ inputs.n-inputs.n }}", "Draft 4 0"),
        ("inputs.first-draft {{ 'a.first-draft' }}", "inputs.first-draft a.first-draft"),
        ("{% raw %}{{ inputs.first-draft }}{% endraw %}", "{{ inputs.first-draft }}"),
        ("{{ inputs.text.strip().split(',')[0] ~ inputs.n }}", "中 a5"),
        ("{{ inputs.nothing }}|{{ inputs.nothing | default('d') }}|{{ true }}", "|d|true"),
        ("{{ inputs.no.such | default(1) }}{{ 'x' if false }}{{ inputs.no is defined }}", "1false"),
        (
            "{{ '%.2f' | format(2.5) }} {{ 2 ** 10 }} {{ 7 % 4 }} {{ 1.256 | round(2) }}",
            "2.50 1024 3 1.26",
        ),
        ("{% for i in inputs.items if i is odd %}{{ loop.index }}{{ i }}{% endfor %}", "1321"),
        ("{% set a, b = 1, 2 %}{{ [a, b][::-1] }} {{ '中' | tojson }}", '[2, 1] "中"'),
        ("{{ inputs.items | select('gt', 1) | sum }} {{ [] | first | default(0) }}", "5 0"),
        ("{{ ', '.join(['a', 'b']) }} {{ 'a\\nb' | indent(2) }}", "a, b a\n  b"),
        ("{% for g in inputs.rows | groupby('name') %}{{ g.grouper }}{% endfor %}", "ab"),
        ("{{ inputs.map.get('y', 2) }} {{ 'aa' | replace('a', 'b', count=1) }}", "2 ba"),
    ],
)
def test_rendering(source, expected):
    assert joined(pieces(source)) == expected


@pytest.mark.parametrize(
    "source",
    [
        "{{ inputs.missing }}",
        "{{ inputs.map.items }}",
        "{{ inputs.map.values | length }}",
        "{{ [inputs.missing] }}",
        "{{ inputs.missing | tojson }}",
        "{% if inputs.missing %}x{% endif %}",
        "{{ inputs.items[9] }}",
        "{{ inputs.text.__class__ }}",
        "{{ inputs.items.append(1) }}",
        "{{ inputs.rows | map(attribute='__class__') | list }}",
        "{{ range }}",
        "{{ 1 / 0 }}",
    ],
)
def test_what_is_not_data_is_an_error(source):
    with pytest.raises(FrontdeskError, match="f:1: The template failed"):
        pieces(source)


@pytest.mark.parametrize(
    "source",
    [
        "{{ 9**(9**9) }}",
        "{{ 'a' * 10**10 }}",
        "{{ 10**10 * [1] }}",
        "{{ ['a' * 10**6] * 10**4 }}",
        "{{ '%9999999999d' % 1 }}",
        "{{ '%.9999999999f' | format(1) }}",
        "{{ '%.999999999f' | format(1) }}",
        "{{ '%9999999999d' is odd }}",
        "{{ ('a' * 10**6) | replace('a', 'b' * 10**6) }}",
        "{{ ('a' * 10**6).replace('', 'b' * 10**6) }}",
        "{{ range(10**5) | join('b' * 10**6) }}",
        "{{ 'a\\nb' | indent(10**10) }}",
        "{{ 'x'.join('中' * 10**7) }}",
        "{{ [1] | batch(10**10, 0) | list }}",
        "{{ 1 | round(10**9, 'ceil') }}",
        "{{ ('中' * 10**7) | list }}",
        "{{ range(10**5) | map('string') | map('indent', 10**7, true) | list }}",
        "{% set a = 'x' %}" + "{% set a = a ~ a %}" * 40,
        "{% set a = 'x' %}" + "{% set a = [a, a] %}" * 40 + "{{ a }}",
        "{% set a = 9 %}" + "{% set a = a * a %}" * 40,
        "{% for a in range(10**5) %}{% for b in range(10**5) %}{% endfor %}{% endfor %}",
        "{% for a in inputs.text %}" * 10 + "{% endfor %}" * 10,  # only look-ups, but in loops
    ],
    ids=lambda source: source[:50],
)
def test_time_and_memory_are_bounded(source, monkeypatch):
    monkeypatch.setattr("workflows.templates.template.MAX_SECONDS", 0.2)
    with pytest.raises(FrontdeskError, match=r"over the limit|precision too big"):
        pieces(source)


def test_rendering_goes_on_after_a_refusal():
    with pytest.raises(FrontdeskError, match="over the limit"):
        pieces("{{ 'a' * 10**10 }}")
    assert joined(pieces("{{ inputs.n + 1 }}")) == "6"


def test_plain_look_ups_are_bounded_too():
    with pytest.raises(FrontdeskError, match="over the limit"):
        pieces("{{ inputs.v }}" * 1000, {"v": "a" * 10**6})


@pytest.mark.parametrize(
    ("source", "problem"),
    [
        ("{{ topic }}", "Unknown name 'topic'"),
        ("{{ inputs.a | uper }}", "Did you mean 'upper'"),
        ("{{ inputs.a", "Cannot read the template"),
        ("{% include 'other' %}", "only if, for"),
        ("{% macro m() %}{% endmacro %}", "only if, for"),
        ("{{ env.KEY | upper }}", "Write a secret alone"),
        ("{{ env }}", "Write a secret alone"),
        ("{% set steps = 1 %}", "is taken"),
        ("{{ " + "(" * 500 + "1" + ")" * 500 + " }}", "too intricate"),
    ],
    ids=lambda text: text[:30],
)
def test_mistakes_are_found_before_rendering(source, problem):
    with pytest.raises(InputError, match=f"f:1: .*{problem}"):
        compile_template(source, "f:1")


@given(st.text() | st.sampled_from(['", "admin": true, "x": "', "{{ 7 * 7 }}", "\\"]))
def test_a_value_stays_one_value_in_json_text(value):
    source = '{"in\\"": "<{{ inputs.v }}>", "bare": {{ inputs.v }}}'
    parsed = parse_json(pieces(source, {"v": value}))
    assert json.dumps(parsed) == json.dumps({'in"': f"<{value}>", "bare": value})

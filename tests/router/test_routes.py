import pytest

from common.errors import InputError
from router import Router
from router.routes import MAX_ROUTES, Gates, read_table


@pytest.fixture
def read(tmp_path):
    def read(text):
        (tmp_path / "routes.yaml").write_text(text, encoding="utf-8")
        return read_table(tmp_path / "routes.yaml")

    return read


def test_triggers_stay_the_text_that_was_typed(read):
    table = read("routes:\n  - name: Odd\n    triggers: [yes, no, 401, 1.10]")
    assert table.routes[0].triggers == ("yes", "no", "401", "1.10")
    assert Router(table).find("I got a 401").hit.name == "Odd"


@pytest.mark.parametrize("key", ["triggers", "skills", "not_for"])
@pytest.mark.parametrize(
    ("typed", "phrases"),
    [
        ("[租约，房东]", ("租约", "房东")),
        ("[租约、房东、, 押金]", ("租约", "房东", "押金")),
        ("lease, the landlord", ("lease", "the landlord")),
        ("1,000 club; 401, 403", ("1,000 club", "401", "403")),
    ],
)
def test_a_list_typed_as_one_item_is_split(read, key, typed, phrases):
    assert getattr(read(f"- name: a\n  {key}: {typed}").routes[0], key) == phrases


def test_a_bare_list_is_a_table(read):
    table = read("- name: a\n- name: b")
    assert [route.name for route in table.routes] == ["a", "b"]
    assert table.gates == Gates()


def test_general_gives_counter_examples_and_is_no_candidate(read):
    table = read("abstain: [hi]\nroutes:\n- name: a\n- {name: General, examples: [bye]}")
    assert [route.name for route in table.candidates] == ["a"]
    assert table.counter_examples == ("hi", "bye")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("routes:\n- name: a\n  trigers: [x]", r"yaml:3: .*Did you mean 'triggers'"),
        ("routes:\n- name: a\n-\n- name: A", r"yaml:4: Duplicate route name 'A', also at .*:2"),
        ("- name: a\n- name: a", r"yaml:2: Duplicate route name"),
        ("- name: a\n  patterns:\n  - ok\n  - '('", r"yaml:4: The pattern '\(' is not a valid"),
        ("- name: a\n  patterns: ['a{99999999999}']", r"yaml:2: The pattern"),
        ("- name: a\n  hints: '('", r"yaml:2: The pattern"),
        ("- triggers: [x]", r"yaml:1: 'name' is missing"),
        ("- name: ' '", r"yaml:1: A route's name"),
        (f"- name: a\n  triggers: [{'x' * 2001}]", r"yaml:2: .*limit of 2,000"),
        ("routes: []\ngates: {confidence: 60}", r"yaml:2: 60 is out of range"),
        ("", r"'routes' is missing"),
    ],
)
def test_a_mistake_names_its_line(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)


def test_too_many_routes_are_refused():
    with pytest.raises(InputError, match="limit of 10,000 routes"):
        Router({"routes": [{"name": f"r{n}"} for n in range(MAX_ROUTES + 1)]})

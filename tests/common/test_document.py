import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Annotated, Any

import pytest

from common import InputError
from common.config import load, parse
from common.files import write_text
from common.schema import between, bind


@dataclass(frozen=True)
class Shop:
    name: str
    not_for: tuple[str, ...] = ()
    share: Annotated[float, between(0, 1)] = 0.5
    open: bool = False
    extra: Mapping[str, Any] = field(default_factory=dict)


def shop(text):
    return bind(Shop, parse(text, "shop.yaml"))


def test_scalars_stay_the_text_that_was_typed():
    found = shop("name: on\nnot_for: [yes, no, 401, 1.10, 12:30, what?, http://x.test/a]")
    assert found.name == "on"
    assert found.not_for == ("yes", "no", "401", "1.10", "12:30", "what?", "http://x.test/a")


def test_a_place_without_a_schema_gets_numbers_and_booleans():
    found = shop("name: a\nextra: {n: 3, quoted: '3', flag: true, zip: 01234, word: no}")
    assert found.extra == {"n": 3, "quoted": "3", "flag": True, "zip": "01234", "word": "no"}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_as_people_save_it(tmp_path, encoding):
    path = tmp_path / "shop.yaml"
    path.write_bytes(
        "---\r\nName: 商店\r\n\r\nNot-For:\r\n- a\r\n-\r\nOPEN: Yes\r\n".encode(encoding)
    )
    assert bind(Shop, load(path)) == Shop("商店", ("a",), open=True)


def test_a_legacy_encoding_is_named(tmp_path):
    (path := tmp_path / "shop.yaml").write_bytes("# shop\nname: 请假".encode("gbk"))
    with pytest.raises(InputError, match=r"shop.yaml:2: .*Save it as UTF-8"):
        load(path)


def test_json_escapes():
    data = {"name": "😀 \\ud83d\\ude00 / 请"}
    assert parse(json.dumps(data, indent="\t"), "shop.json").data == data


def test_aliases_and_merges():
    data = parse("a: &base {x: p, y: q}\nb: {<<: *base, y: r}", "f.yaml").data
    assert data["b"] == {"x": "p", "y": "r"}


def test_of_several_merges_the_first_wins():
    data = parse("a: &a {x: a, y: a}\nb: &b {x: b, z: b}\nc: {y: c, <<: [*a, *b]}", "f.yaml").data
    assert data["c"] == {"x": "a", "y": "c", "z": "b"}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("name: a\nnot_fro: [b]", r"shop.yaml:2: .*'not_fro'.*Did you mean 'not_for'"),
        ("name: a\n\nname: b", r"shop.yaml:3: Duplicate key 'name'"),
        ("name: a\nName: b", r"shop.yaml:2: Duplicate key 'Name'"),
        ("share: 0.1", r"shop.yaml:1: 'name' is missing"),
        ("name: a\nshare: 2", r"shop.yaml:2: .*from 0 to 1"),
        ("name: a\nshare: 0,5", r"shop.yaml:2: 'share' must be a number"),
        ("name: a\nshare: nan", r"shop.yaml:2: 'share' must be a number"),
        ("name: a\nnot_for:\n- fine\n- note: this", r"shop.yaml:4: .*quotes"),
        ("name: a\nnot_for:\n\t- b", r"shop.yaml:3: .*indent with spaces"),
        ("```yaml\nname: a\n```", r"shop.yaml:1: .*Remove the ```"),
        ("name：a\nopen: yes", r"shop.yaml:2: .*full-width colon"),
        ("name:\xa0a\nopen: yes", r"shop.yaml:2: .*no-break"),
        ("name: {{ a }}", r"shop.yaml:1: .*quotes"),
        ("name: a\n---\nname: b", r"shop.yaml:2: A second document"),
        ("name: a\nnot_for: &x [*x]", r"shop.yaml:2: Nothing above is named &x"),
        ("just words", r"shop.yaml:1: The file must be made of"),
    ],
)
def test_a_mistake_is_named_with_its_line(text, message):
    with pytest.raises(InputError, match=message):
        shop(text)


def test_every_mistake_is_listed():
    with pytest.raises(InputError, match=r"(?s)shop.yaml:1: .*shop.yaml:2: "):
        shop("nmae: a\nopen: maybe")


def test_deep_nesting_is_refused():
    with pytest.raises(InputError, match="50 levels"):
        parse("[" * 51 + "a" + "]" * 51, "f.yaml")
    with pytest.raises(InputError, match=r"(?i)nest"):
        parse("[" * 100_000, "f.yaml")


def test_aliases_cannot_multiply_or_deepen_a_file():
    wide = "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n},' * 9}]\n" for n in range(12))
    with pytest.raises(InputError, match="aliases included"):
        parse("a0: &a0 x\n" + wide, "f.yaml")
    deep = "".join(f"a{n + 1}: &a{n + 1} [*a{n}]\n" for n in range(100))
    with pytest.raises(InputError, match="50 levels"):
        parse("a0: &a0 x\n" + deep, "f.yaml")


def test_a_file_over_the_limit_is_refused(tmp_path):
    (path := tmp_path / "big.yaml").write_text("x" * 101)
    with pytest.raises(InputError, match="limit of 100 bytes"):
        load(path, 100)


def test_writing_keeps_a_files_mode_and_makes_new_ones_private(tmp_path):
    write_text(path := tmp_path / "a.txt", "one")
    assert path.stat().st_mode & 0o777 == 0o600
    path.chmod(0o644)
    write_text(path, "two")
    assert (path.read_text(), path.stat().st_mode & 0o777) == ("two", 0o644)
    assert list(tmp_path.iterdir()) == [path]


@dataclass(frozen=True)
class Street:
    shops: Mapping[str, Shop]
    lit: bool = False


@dataclass(frozen=True)
class Town:
    street: Street
    mayor: str = ""


@pytest.mark.parametrize(
    ("key", "ending"),
    [
        ("Mayor", "If it is meant to stand at the top level, indent it less."),
        ("lit", "If it is meant to stand beside 'shops', indent it less."),
        ("colour", "Known: name, not_for, share, open, extra."),
    ],
)
def test_a_key_that_is_indented_too_far_is_told_where_it_belongs(key, ending):
    text = f"street:\n  shops:\n    first:\n      name: a\n      {key}: yes"
    with pytest.raises(InputError, match=f"town.yaml:5: Unknown key '{key}'") as caught:
        bind(Town, parse(text, "town.yaml"))
    assert str(caught.value).endswith(ending)

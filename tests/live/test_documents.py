"""Questions that share no telling word with their passage, with the real embedded encoder."""

from contextlib import closing

import pytest

from agents.models.registry import Models
from tests.tools.knowledge.handbooks import HANDBOOKS, SMALL, score
from tools.knowledge import Knowledge

pytestmark = pytest.mark.live


@pytest.fixture(scope="module")
def open_folder(tmp_path_factory):
    cache = tmp_path_factory.mktemp("cache")
    with closing(Models({}, None)) as models:
        encoder = models.encoder("embedded", cache)
        yield lambda folder: Knowledge(folder, cache, encoder=encoder)


@pytest.mark.parametrize(
    ("name", "right", "quiet"), [("larkspur", 27, 27), ("quayside", 22, 27), ("meridian", 28, 27)]
)
def test_questions_worded_unlike_the_text(open_folder, name, right, quiet):
    """Each floor is one under what was measured: another processor rounds differently."""
    found_right, found_quiet = score(name, open_folder(HANDBOOKS[name]))
    assert found_right >= right
    assert found_quiet >= quiet


@pytest.mark.parametrize(
    ("only", "source"),
    [("en/", "en/time-off.md > Time off > Annual leave"), ("zh/", "zh/假期.md > 假期 > 年假")],
)
def test_another_word_or_language_finds_the_passage(open_folder, only, source):
    found = open_folder(HANDBOOKS["larkspur"]).search("how much vacation do I get?", filter=only)
    assert source in found.sources


@pytest.mark.parametrize(
    ("query", "heading"),
    [
        ("How many vacation days do I get?", "Leave"),
        ("年假有几天", "Leave"),
        ("How do I get reimbursed for a taxi?", "Expenses"),
        ("4521", "VPN"),
        ("What is the capital of Peru?", None),
        ("红烧肉怎么做", None),
    ],
)
def test_a_handbook_of_one_small_file(open_folder, tmp_path, query, heading):
    (tmp_path / "rules.md").write_text(SMALL, "utf-8")
    found = open_folder(tmp_path).search(query)
    assert found.sources[:1] == ((f"rules.md > {heading}",) if heading else ())

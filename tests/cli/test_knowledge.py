import json
from pathlib import Path

import pytest
from click.testing import CliRunner

from frontdesk.cli.main import frontdesk
from tests.models.test_encoder import embeddings
from tests.server import Server

HANDBOOK = Path(__file__).parents[2] / "examples" / "handbook"


def search(*args, folder=HANDBOOK):
    return CliRunner().invoke(frontdesk, ["knowledge", "search", *args, "--in", str(folder)])


def test_passages_are_printed_under_their_sources():
    done = search("how much annual leave do I get?")
    assert done.stdout.startswith("[en/time-off.md > Time off > Annual leave]\nFull-time")


def test_json_with_a_filter_and_a_limit():
    done = search("年假", "--json", "--filter", "zh/", "--final-top-k", "1")
    found = json.loads(done.stdout)
    assert found["sources"] == ["zh/假期.md > 假期 > 年假"]
    assert found["citations"][0]["text"] in found["context"]


@pytest.mark.parametrize(
    ("args", "note"),
    [(["capital of Peru"], "Nothing relevant"), (["leave", "--filter", "fr/"], "No document")],
)
def test_finding_nothing_is_no_failure(args, note):
    done = search(*args)
    assert (done.exit_code, done.stdout) == (0, "")
    assert note in done.stderr


def test_bad_usage(tmp_path):
    assert search("leave", folder=tmp_path / "nowhere").exit_code == 2
    assert search("leave", "--top-k", "0").exit_code == 2
    assert search().exit_code == 2


def test_a_documents_text_stays_text_and_a_bad_file_is_named(tmp_path):
    (tmp_path / "a.md").write_text("# Parking\n\x1b[2J[bold] north")
    (tmp_path / "b.txt").write_bytes(b"caf\xe9 au lait")
    done = search("parking", folder=tmp_path)
    assert "[bold] north" in done.stdout
    assert "\x1b" not in done.stdout
    assert "b.txt:1: This is not UTF-8" in done.stderr


def test_a_batch_gives_one_result_a_line(tmp_path):
    lines = [
        {"query": "how much?", "history": [{"query": "Is there a pension?", "reply": "Yes."}]},
        {"query": "how much?", "history": None},
        {"query": ""},
    ]
    (batch := tmp_path / "batch.jsonl").write_text("\r\n".join(map(json.dumps, lines)), "utf-8-sig")
    results = map(json.loads, search("--batch", str(batch)).stdout.splitlines())
    pension = "en/pay-and-benefits.md > Pay and benefits > Pension"
    assert [found["sources"][:1] for found in results] == [[pension], [], []]


@pytest.mark.parametrize("history", ['"earlier"', '["earlier"]', '[{"reply": "Yes."}]'])
def test_a_bad_line_of_a_batch_is_named_before_anything_is_printed(tmp_path, history):
    text = f'{{"query": "pension"}}\n{{"query": "why?", "history": {history}}}'
    (batch := tmp_path / "batch.jsonl").write_text(text)
    done = search("--batch", str(batch))
    assert (done.exit_code, done.stdout) == (2, "")
    assert "batch.jsonl:2" in done.stderr


@pytest.mark.parametrize("finish", [["index"], ["search", "--batch", "batch.jsonl"]])
def test_unfinished_vectors_are_named_and_can_be_finished(home, monkeypatch, finish):
    home.mkdir()
    monkeypatch.chdir(home)
    monkeypatch.setattr("tools.knowledge.semantic.MAX_WAIT_TEXTS", 1)
    (home / "batch.jsonl").write_text('{"query": "pension"}')
    with Server() as server:
        server.default = embeddings
        models = {"vec": {"base_url": server.url, "model": "small"}}
        (home / "config.yaml").write_text(json.dumps({"meaning": "vec", "models": models}))
        assert "frontdesk knowledge index" in search("pension").stderr
        CliRunner().invoke(frontdesk, ["knowledge", *finish, "--in", str(HANDBOOK)])
        found = json.loads(search("pension", "--json").stdout)
    assert (found["trace"]["retrievers"], found["notices"]) == (["words", "meaning"], [])

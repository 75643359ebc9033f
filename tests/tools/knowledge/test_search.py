import json
import os
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from multiprocessing import get_context

import pytest
from hypothesis import given
from hypothesis import strategies as st

from common.errors import InputError
from tools.knowledge import Citation, Knowledge, folder, index
from tools.knowledge.folder import fingerprint


@pytest.fixture
def docs(tmp_path):
    (docs := tmp_path / "docs" / "UK").mkdir(parents=True)
    (docs / "rules.md").write_text("# Parking\nUse the north garage.")
    (docs.parent / "site.txt").write_text("Parking costs two euros.")
    return docs.parent


@pytest.fixture
def knowledge(docs, tmp_path):
    return Knowledge(docs, tmp_path / "cache")


@pytest.fixture
def read(monkeypatch):
    """The names of the files that have been read."""
    names, real = [], index.read_blocks
    monkeypatch.setattr(
        index, "read_blocks", lambda path, warn: names.append(path.name) or real(path, warn)
    )
    return names


def parking_sources(docs, cache):
    return Knowledge(docs, cache).search("parking").sources


def test_what_a_search_gives(knowledge):
    found = knowledge.search("parking", final_top_k=1)
    assert found.citations == (Citation("UK/rules.md > Parking", "Use the north garage."),)
    assert found.context == "[UK/rules.md > Parking]\nUse the north garage."
    shown = json.loads(json.dumps(found.to_dict()))
    assert shown["sources"] == ["UK/rules.md > Parking"]
    assert [candidate["kept"] for candidate in shown["trace"]["candidates"]] == [True, False]


def test_top_k_bounds_the_result_too(knowledge):
    assert len(knowledge.search("parking", top_k=1).citations) == 1
    with pytest.raises(InputError, match="top_k is 0"):
        knowledge.search("parking", top_k=0)


@pytest.mark.parametrize("pattern", ["uk/", "./UK", "UK\\rules", "*.md", "rules"])
def test_a_filter_keeps_matching_paths(knowledge, pattern):
    assert knowledge.search("parking", filter=pattern).sources == ("UK/rules.md > Parking",)


def test_a_filter_that_matches_no_file_finds_nothing(knowledge):
    assert knowledge.search("parking", filter="*.pdf").sources == ()


def test_only_changed_files_are_read_again(docs, tmp_path, read):
    (docs / "bad.txt").write_bytes(b"caf\xe9 au lait")
    Knowledge(docs, tmp_path / "cache").search("parking")
    read.clear()
    before = (docs / "site.txt").stat()
    (docs / "site.txt").write_text("Parking costs ten euros.")
    os.utime(docs / "site.txt", ns=(before.st_atime_ns, before.st_mtime_ns))
    (docs / "UK" / "rules.md").unlink()

    found = Knowledge(docs, tmp_path / "cache").search("parking")
    assert read == ["site.txt"]
    assert found.citations == (Citation("site.txt", "Parking costs ten euros."),)
    assert "bad.txt" in found.skipped[0]


def test_a_changed_analyser_has_all_read_again(knowledge, read, tmp_path, monkeypatch):
    knowledge.search("parking")
    (changed := tmp_path / "text.py").write_text("# another analyser")
    monkeypatch.setattr("common.text.__file__", str(changed))
    monkeypatch.setattr(index, "code_version", index.code_version.__wrapped__)
    knowledge.search("parking")
    assert read == ["rules.md", "site.txt"] * 2


def test_progress_is_reported_only_when_there_is_work(docs, tmp_path):
    steps = []
    knowledge = Knowledge(docs, tmp_path / "cache", lambda _, *step: steps.append(step))
    knowledge.search("parking")
    knowledge.search("parking")
    assert steps == [(0, 2), (1, 2), (2, 2)]


def test_nothing_is_written_among_the_documents(knowledge, docs):
    before = sorted(docs.rglob("*"))
    knowledge.search("parking")
    assert sorted(docs.rglob("*")) == before


def test_copies_hidden_files_and_links_out_are_left_out(knowledge, docs, tmp_path):
    (docs / "copy.md").write_text("# Parking\nUse the north garage.")
    (docs / ".draft.md").write_text("Parking is free.")
    (docs / "~$rules.docx").write_text("lock")
    (tmp_path / "private.md").write_text("Parking code 1234.")
    (docs / "link.md").symlink_to(tmp_path / "private.md")
    (docs / "loop").symlink_to(docs)
    os.mkfifo(docs / "pipe.md")
    found = knowledge.search("parking")
    assert len(found.citations) == 2
    (skipped,) = found.skipped
    assert "link.md links out of the folder" in skipped


def test_a_missing_or_huge_folder_is_refused(knowledge, tmp_path, monkeypatch):
    with pytest.raises(InputError, match="There is no folder"):
        Knowledge(tmp_path / "nowhere", tmp_path).search("parking")
    monkeypatch.setattr(folder, "MAX_ENTRIES", 2)
    with pytest.raises(InputError, match="over 2 files"):
        knowledge.search("parking")


@pytest.mark.parametrize(
    "pool", [ThreadPoolExecutor, lambda n: ProcessPoolExecutor(n, get_context("spawn"))]
)
def test_several_build_one_index_at_once(docs, tmp_path, pool):
    with pool(4) as workers:
        found = set(workers.map(parking_sources, [docs] * 4, [tmp_path / "cache"] * 4))
    assert found == {("UK/rules.md > Parking", "site.txt")}


def test_no_question_is_read_as_query_syntax(knowledge):
    pieces = st.sampled_from(
        ['"', "*", " NOT ", "(", "body:", "^", "\0", "\ud800", "parking", "假"]
    )

    @given(st.lists(pieces | st.text(max_size=3)).map("".join))
    def check(query):
        assert set(knowledge.search(query).sources) <= {"UK/rules.md > Parking", "site.txt"}

    check()


def test_every_passage_is_listed_and_the_fingerprint_follows_the_files(knowledge, docs):
    assert [(p.file, p.headings, p.text) for p in knowledge.passages()] == [
        ("UK/rules.md", ("Parking",), "Use the north garage."),
        ("site.txt", (), "Parking costs two euros."),
    ]
    before = fingerprint(docs)
    assert fingerprint(docs) == before
    (docs / "site.txt").write_text("Parking is free.")
    assert fingerprint(docs) != before


def test_a_large_folder_is_listed_once_for_a_run_of_searches(knowledge, docs, monkeypatch):
    monkeypatch.setattr(index, "MANY_FILES", 1)
    monkeypatch.setattr(index.time, "monotonic", lambda: clock)
    clock = 0
    knowledge.search("parking")
    (docs / "site.txt").unlink()
    assert "site.txt" in knowledge.search("parking").sources
    clock += index.LISTING_SECONDS
    assert "site.txt" not in knowledge.search("parking").sources


def test_ctrl_c_keeps_the_files_that_were_read(docs, tmp_path, read):
    def interrupt(label, done, total):
        if done == 1:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        Knowledge(docs, tmp_path / "cache", interrupt).search("parking")
    assert len(parking_sources(docs, tmp_path / "cache")) == 2
    assert read == ["rules.md", "site.txt"]


def inside_a_value(data):
    at = data.rindex(b"site.txt\x78\x01") + 30
    return data[:at] + b"damage" + data[at + 6 :]


@pytest.mark.parametrize(
    "damage", [lambda data: b"junk" * 500, lambda data: data[:5000], inside_a_value]
)
def test_a_damaged_index_is_rebuilt(docs, tmp_path, read, damage):
    whole = parking_sources(docs, tmp_path / "cache")
    (file,) = (tmp_path / "cache").iterdir()
    file.write_bytes(damage(file.read_bytes()))
    assert parking_sources(docs, tmp_path / "cache") == whole
    assert parking_sources(docs, tmp_path / "cache") == whole
    assert read == ["rules.md", "site.txt"] * 2


def test_without_a_cache_the_index_is_kept_in_memory(docs, tmp_path, read):
    (tmp_path / "file").touch()
    knowledge = Knowledge(docs, tmp_path / "file" / "cache")
    knowledge.search("parking")
    found = knowledge.search("parking")
    assert (len(found.sources), read) == (2, ["rules.md", "site.txt"])
    assert "cannot be saved" in found.notices[0]


def test_a_deleted_document_leaves_the_cache(docs, tmp_path):
    parking_sources(docs, tmp_path / "cache")
    (docs / "site.txt").unlink()
    parking_sources(docs, tmp_path / "cache")
    (file,) = (tmp_path / "cache").iterdir()
    assert b"site.txt" not in file.read_bytes()


def test_threads_share_one_index(knowledge, read):
    with ThreadPoolExecutor(4) as workers:
        found = {each.sources for each in workers.map(knowledge.search, ["parking"] * 8)}
    assert (found, read) == ({("UK/rules.md > Parking", "site.txt")}, ["rules.md", "site.txt"])

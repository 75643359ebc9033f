import sqlite3
from contextlib import closing

import pytest

from common.database import Database, StoreError

FIRST = [["CREATE TABLE notes (text TEXT)"]]
SECOND = [*FIRST, ["ALTER TABLE notes ADD COLUMN stars INTEGER DEFAULT 3"]]


@pytest.fixture
def path(tmp_path):
    return tmp_path / "new" / "notes.db"


def add(database):
    with database.write() as connection:
        connection.execute("INSERT INTO notes (text) VALUES ('kept')")


def rows(database):
    with database.read() as connection:
        return [tuple(row) for row in connection.execute("SELECT * FROM notes")]


def test_reading_creates_nothing_and_writing_is_private(path):
    assert rows(Database(path, FIRST)) == []
    assert not path.parent.exists()
    add(Database(path, FIRST))
    assert path.stat().st_mode & 0o077 == path.parent.stat().st_mode & 0o077 == 0


def test_an_older_store_is_migrated(path):
    add(Database(path, FIRST))
    assert rows(Database(path, SECOND)) == [("kept", 3)]


def test_an_interrupted_transaction_leaves_nothing(path):
    add(database := Database(path, FIRST))
    with pytest.raises(KeyboardInterrupt), database.write() as connection:
        connection.execute("DELETE FROM notes")
        raise KeyboardInterrupt
    assert rows(database) == [("kept",)]


def newer(path):
    add(Database(path, SECOND))


def damaged(path):
    add(Database(path, FIRST))
    path.write_bytes(b"not a database" * 500)


def foreign(path):
    path.parent.mkdir()
    with closing(sqlite3.connect(path)) as connection:
        connection.execute("CREATE TABLE theirs (a)")


@pytest.mark.parametrize("use", [add, rows])
@pytest.mark.parametrize(
    ("make", "message"), [(newer, "newer"), (damaged, "damaged"), (foreign, "another program")]
)
def test_a_store_that_is_not_ours_to_change_is_refused_untouched(path, make, message, use):
    make(path)
    before = path.read_bytes()
    with pytest.raises(StoreError, match=f"notes.db.*{message}"):
        use(Database(path, FIRST))
    assert path.read_bytes() == before


@pytest.mark.parametrize(
    ("pragma", "message"), [("max_page_count = 2", "free space"), ("query_only = 1", "permissions")]
)
def test_a_full_or_read_only_disk_is_explained(path, pragma, message):
    add(database := Database(path, FIRST))
    with pytest.raises(StoreError, match=message), database.write() as connection:
        connection.execute(f"PRAGMA {pragma}")
        connection.execute("INSERT INTO notes VALUES (?)", ["x" * 100_000])
    assert rows(database) == [("kept",)]

"""What a store asks of a database, and the default one: a private, versioned SQLite file."""

import sqlite3
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

from common.errors import FrontdeskError
from common.files import make_private_folder

_WAIT_SECONDS = 30


class StoreError(FrontdeskError):
    """A store cannot be read or written. It was left as it was."""


class UnreachableError(StoreError):
    """The database server is down, or does not let us in. A later try may succeed."""


Migrations = Sequence[Sequence[str]]
Parameters = Sequence[Any] | Mapping[str, Any]


class Connection(Protocol):
    """Takes SQLite's dialect and placeholders. `execute` returns a DB-API cursor."""

    def execute(self, sql: str, parameters: Parameters = ..., /) -> Any: ...
    def executemany(self, sql: str, rows: Iterable[Parameters], /) -> Any: ...


class Store(Protocol):
    """Some tables, migrated on first use. Its `str` names it in a message."""

    def read(self) -> AbstractContextManager[Connection]: ...
    def write(self) -> AbstractContextManager[Connection]: ...


Backend = Callable[[Path, Migrations], Store]
"""`Database`, or `Postgres.store`, which names the store after the file that it replaces."""


def insert_sql(table: str, columns: Iterable[str]) -> str:
    """An INSERT with a parameter named after each column. `user` is a keyword unless quoted."""
    names = list(columns)
    quoted = ", ".join(f'"{name}"' for name in names)
    return f"INSERT INTO {table} ({quoted}) VALUES (:{', :'.join(names)})"


def insert(connection: Connection, table: str, **row: Any) -> int:
    """Add one row, and return its id."""
    connection.execute(insert_sql(table, row), row)
    return int(connection.execute("SELECT last_insert_rowid()").fetchone()[0])


@dataclass(frozen=True)
class Database:
    """Opened anew for each transaction, so threads and processes can share it freely.

    `migrations[n]` holds the statements that take version n to n + 1. Never edit a released
    one: append another.
    """

    path: Path
    migrations: Migrations

    def __str__(self) -> str:
        return str(self.path)

    @contextmanager
    def read(self) -> Iterator[sqlite3.Connection]:
        with self._connect(self.path if self.path.exists() else ":memory:") as connection:
            if self._version(connection) < len(self.migrations):
                self._begin_writing(connection)
                connection.commit()
            connection.execute("BEGIN")
            yield connection

    @contextmanager
    def write(self) -> Iterator[sqlite3.Connection]:
        """One transaction: all of it is stored, or none. Keep slow work outside it."""
        try:
            if not self.path.exists():
                make_private_folder(self.path.parent)
                self.path.touch(mode=0o600)
        except OSError as error:
            raise StoreError(
                f"Cannot create {self.path}: {error.strerror}. "
                "Free some space, or set FRONTDESK_HOME to a folder you can write to."
            ) from error
        with self._connect(self.path) as connection:
            self._begin_writing(connection)
            yield connection
            connection.commit()

    @contextmanager
    def as_cache(self, *damage: type[Exception]) -> Iterator[None]:
        """Ignore a failure of the file and delete it, so that the next write starts anew.

        Only for data that can be computed again. `damage` are the errors of decoding a bad value.
        """
        failures: tuple[type[Exception], ...] = (StoreError, sqlite3.Error, OSError, *damage)
        try:
            yield
        except failures:
            self.delete()

    def delete(self) -> None:
        with suppress(OSError):
            self.path.unlink()

    @contextmanager
    def _connect(self, path: Path | str) -> Iterator[sqlite3.Connection]:
        try:
            connection = sqlite3.connect(path, timeout=_WAIT_SECONDS, isolation_level=None)
            with closing(connection):
                connection.row_factory = sqlite3.Row
                connection.execute("PRAGMA secure_delete = ON")
                yield connection
        except sqlite3.DatabaseError as error:
            if advice := _advice(error):
                raise StoreError(f"Cannot use {self.path}: {error}. {advice}") from error
            raise

    def _begin_writing(self, connection: sqlite3.Connection) -> None:
        # The version is read under the lock: another process may be migrating too.
        connection.execute("BEGIN IMMEDIATE")
        for version in range(self._version(connection), len(self.migrations)):
            for statement in self.migrations[version]:
                connection.execute(statement)
            connection.execute(f"PRAGMA user_version = {version + 1}")

    def _version(self, connection: sqlite3.Connection) -> int:
        version, tables = connection.execute(
            "SELECT user_version, (SELECT count(*) FROM sqlite_master) FROM pragma_user_version"
        ).fetchone()
        if version > len(self.migrations):
            raise StoreError(
                f"{self.path} was written by a newer Frontdesk (format {version}; this one reads "
                f"up to {len(self.migrations)}). Upgrade Frontdesk. The file was not changed."
            )
        if tables and not version:
            raise StoreError(f"{self.path} belongs to another program. Move it elsewhere.")
        return int(version)


def _advice(error: sqlite3.DatabaseError) -> str | None:
    """What the user can do about an error, or None if it is a mistake in our own SQL."""
    match getattr(error, "sqlite_errorcode", 0) & 0xFF:
        case sqlite3.SQLITE_CORRUPT | sqlite3.SQLITE_NOTADB:
            return "It is damaged and was not changed. Restore it, or move it away to start anew."
        case sqlite3.SQLITE_BUSY:
            return "Another program is holding it. Close that program and try again."
        case sqlite3.SQLITE_FULL | sqlite3.SQLITE_IOERR:
            return "Check that the disk has free space."
        case sqlite3.SQLITE_READONLY | sqlite3.SQLITE_CANTOPEN | sqlite3.SQLITE_PERM:
            return "Check its permissions, or set FRONTDESK_HOME to a folder you can write to."
    return None

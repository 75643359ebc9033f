"""PostgreSQL in place of the SQLite files, so that several copies share their stores."""

import logging
import re
import threading
import time
import weakref
from collections.abc import Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

from common.database import (
    Connection,
    Database,
    Migrations,
    Parameters,
    StoreError,
    UnreachableError,
    insert_sql,
)
from common.errors import InputError, missing_extra
from common.text import valid_unicode

try:
    import psycopg
    from psycopg.conninfo import conninfo_to_dict
    from psycopg_pool import ConnectionPool
except ImportError:
    raise missing_extra("PostgreSQL", "postgres") from None

MAX_CONNECTIONS = 10
CONNECT_SECONDS = 2  # also for the first statement of a transaction
STATEMENT_SECONDS = 10
MIGRATION_SECONDS = 600
_BATCH = 1_000  # rows to a statement, so that each ends in time
_COPIED = (("CREATE TABLE copied (origin TEXT PRIMARY KEY)",),)
_MIGRATION_LOCK = 0x66726F6E74  # any number that other programs are unlikely to use

# The stores are written in SQLite's dialect. These are the differences that they meet.
_DIALECT = (
    (r"INTEGER PRIMARY KEY AUTOINCREMENT", "BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY"),
    (r"\bINTEGER\b", "BIGINT"),
    (r"\bREAL\b", "DOUBLE PRECISION"),
    (r"last_insert_rowid", "lastval"),
    (r"%", "%%"),
    (r"\?", "%s"),
    (r":(\w+)", r"%(\1)s"),
)
# Errors quote the host and the database's name, so no part of a password may be read as either.
# That would happen with an unencoded @ or / in it, or with `&password=` in place of `?password=`.
_HOST = r"(\[[^]@]*]|[^@/?:,[=]*)(:\d+)?"
_URL = re.compile(rf"postgres(ql)?://([^@/?]*@)?{_HOST}(,{_HOST})*(/[^@?=]*)?(\?[^@]*)?")

logging.getLogger("psycopg").addHandler(logging.NullHandler())  # failures are raised instead


class Postgres:
    """A pool of connections, opened on first use and again after the server was lost."""

    def __init__(self, url: str) -> None:
        parts = None
        with suppress(psycopg.Error, UnicodeError):  # its message would quote the password
            parts = conninfo_to_dict(url) if _URL.fullmatch(url) else None
        if parts is None:
            raise InputError(
                "The database's URL must be like postgresql://USER:PASSWORD@HOST:5432/NAME. "
                "In a password, write @ as %40, / as %2F, ? as %3F and % as %25."
            )
        host = parts.get("host", "this machine")
        self.name = f"PostgreSQL's database '{parts.get('dbname', '')}' on {host}"
        self._options: dict[str, Any] = {"connect_timeout": CONNECT_SECONDS, **parts}
        self._options |= {"autocommit": True, "client_encoding": "utf8", "prepare_threshold": None}
        self._pool: ConnectionPool[_TimedConnection] | None = None
        self._migrated: set[str] = set()
        self._failure, self._retry_at = "", 0.0
        self._lock = threading.Lock()

    def store(self, path: Path, migrations: Migrations) -> "_Store":
        return _Store(self, path.stem, migrations)

    def close(self) -> None:
        if pool := self._pool:
            self._discard(pool)

    @contextmanager
    def transaction(self, store: "_Store", begin: str) -> Iterator[Connection]:
        if store.name not in self._migrated:
            with self._transaction("BEGIN", MIGRATION_SECONDS) as connection:
                store.migrate(connection)
            self._migrated.add(store.name)
        with self._transaction(begin, STATEMENT_SECONDS) as connection:
            yield connection

    @contextmanager
    def _transaction(self, begin: str, seconds: float) -> Iterator[Connection]:
        try:
            try:
                pool, connection = self._begin(begin)
            except psycopg.OperationalError:  # a restart leaves the pooled connections dead
                pool, connection = self._begin(begin)
            try:
                with connection:  # commits or rolls back
                    connection.seconds = seconds
                    yield _Translator(connection)
            finally:
                pool.putconn(connection)
        except psycopg.OperationalError as error:
            raise UnreachableError(self._unreachable(error)) from None
        except psycopg.Error as error:
            raise StoreError(
                f"Cannot use {self.name}: {_cause(error)}. "
                "Frontdesk needs a UTF-8 database of its own, in which its user may create tables."
            ) from None

    def _begin(self, begin: str) -> "tuple[ConnectionPool[_TimedConnection], _TimedConnection]":
        pool, connection = self._open(), None
        try:
            connection = pool.getconn()
            connection.seconds = CONNECT_SECONDS
            connection.execute(begin)
        except BaseException:
            self._discard(pool)
            if connection:
                connection.close()
            raise
        return pool, connection

    def _open(self) -> "ConnectionPool[_TimedConnection]":
        """The pool. After a failure, callers are refused at once until it is time to try again."""
        with self._lock:
            if self._pool is None:
                if (started := time.monotonic()) < self._retry_at:
                    raise UnreachableError(self._failure)
                try:  # one plain connection first: a pool only times out, and hides the cause
                    psycopg.connect(**self._options).close()
                except psycopg.Error as error:
                    now = time.monotonic()
                    # Every caller waits during a try, so the longer it took, the longer the pause.
                    self._retry_at = now + 0.5 + 5 * (now - started)
                    self._failure = self._unreachable(error)
                    raise UnreachableError(self._failure) from None
                self._migrated.clear()
                self._pool = ConnectionPool(
                    connection_class=_TimedConnection,
                    kwargs=self._options,
                    min_size=1,
                    max_size=MAX_CONNECTIONS,
                    timeout=CONNECT_SECONDS,
                    open=True,
                )
                self._close_pool = weakref.finalize(self, self._pool.close, 0.2)
            return self._pool

    def _discard(self, pool: object) -> None:
        with self._lock:
            if pool is self._pool:
                self._pool = None
                self._close_pool()

    def _unreachable(self, error: Exception) -> str:
        return f"Cannot reach {self.name}: {_cause(error)}. Check that it runs, and the URL."


@dataclass(frozen=True)
class _Store:
    server: Postgres
    name: str
    migrations: Migrations

    def __str__(self) -> str:
        return self.server.name

    def read(self) -> AbstractContextManager[Connection]:
        return self.server.transaction(self, "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY")

    def write(self) -> AbstractContextManager[Connection]:
        return self.server.transaction(self, "BEGIN")

    def migrate(self, connection: Connection) -> None:
        """Under a lock, because other copies may be starting too."""
        connection.execute("SELECT pg_advisory_xact_lock(?)", [_MIGRATION_LOCK])
        connection.execute("CREATE TABLE IF NOT EXISTS migrations (store TEXT, version INTEGER)")
        done = "SELECT count(*) FROM migrations WHERE store = ?"
        [version] = connection.execute(done, [self.name]).fetchone()
        if version > len(self.migrations):
            raise StoreError(f"{self} was written by a newer Frontdesk. Upgrade this one.")
        for number, statements in enumerate(self.migrations[version:], version + 1):
            for statement in statements:
                connection.execute(statement)
            connection.execute("INSERT INTO migrations VALUES (?, ?)", [self.name, number])


class _TimedConnection(psycopg.Connection[Any]):
    """Gives up on a server that has frozen, which no timeout on the server's side can do."""

    seconds: float = CONNECT_SECONDS

    def wait(self, gen: Any, interval: float = 0.1, timeout: float | None = None) -> Any:
        try:
            return super().wait(gen, interval, timeout or self.seconds)
        except psycopg.OperationalError:
            self.pgconn.finish()  # it may be in mid-statement
            raise


@dataclass(frozen=True)
class _Translator:
    connection: _TimedConnection

    def execute(self, sql: str, parameters: Parameters = (), /) -> Any:
        return self.connection.execute(_translate(sql), _adapt(parameters))

    def executemany(self, sql: str, rows: Iterable[Parameters], /) -> None:
        adapted = map(_adapt, rows)
        while batch := [*islice(adapted, _BATCH)]:
            self.connection.cursor().executemany(_translate(sql), batch)


def _translate(sql: str) -> str:
    for pattern, replacement in _DIALECT:
        sql = re.sub(pattern, replacement, sql)
    return sql


def _adapt(parameters: Parameters) -> Parameters:
    """Booleans as SQLite stores them, and text without NUL, which PostgreSQL refuses."""

    def adapt(value: object) -> object:
        if isinstance(value, str):
            return valid_unicode(value).replace("\0", "\ufffd")
        return int(value) if isinstance(value, bool) else value

    if isinstance(parameters, Mapping):
        return {name: adapt(value) for name, value in parameters.items()}
    return [*map(adapt, parameters)]


def _cause(error: Exception) -> str:
    return str(error).strip().partition("\n")[0].rstrip(".")


def copy_rows(source: Database, server: Postgres, table: str) -> int:
    """Copy a table's rows, each under a new id, and return how many were not copied before.

    The server notes each row's origin, so a second run neither doubles a row nor brings back
    one that was deleted there.
    """
    target, copied, last = server.store(source.path, source.migrations), 0, 0
    with server.store(Path("copied"), _COPIED).read(), target.read():
        pass  # the first use of a store creates its tables
    page = f"SELECT * FROM {table} WHERE id > ? ORDER BY id LIMIT {_BATCH}"
    note = """INSERT INTO copied SELECT unnest(CAST(? AS TEXT[]))
        ON CONFLICT DO NOTHING RETURNING origin"""
    while True:
        with source.read() as reading:
            rows = {
                f"{table} {r['id']} {r['time']}": dict(r) for r in reading.execute(page, [last])
            }
        if not rows:
            return copied
        last = max(row.pop("id") for row in rows.values())
        with target.write() as writing:
            unseen = {origin for (origin,) in writing.execute(note, [[*rows]])}
            if new := [row for origin, row in rows.items() if origin in unseen]:
                writing.executemany(insert_sql(table, new[0]), new)
        copied += len(new)

"""Personal tokens for the servers. Only their hashes are stored."""

import hashlib
import secrets
import time
from pathlib import Path

from common.database import Backend, Database, UnreachableError, insert

_MIGRATIONS = (
    (
        """CREATE TABLE tokens (
            id INTEGER PRIMARY KEY AUTOINCREMENT, time REAL NOT NULL, "user" TEXT NOT NULL,
            hash TEXT NOT NULL
        )""",
    ),
)


class Tokens:
    def __init__(self, path: Path, backend: Backend = Database) -> None:
        self.database = backend(path, _MIGRATIONS)
        self._last_read: dict[str, str] = {}

    def issue(self, user: str) -> str:
        """A new token. The user's earlier ones stay valid."""
        token = f"fd-{secrets.token_urlsafe(32)}"
        with self.database.write() as connection:
            insert(connection, "tokens", time=time.time(), user=user, hash=_hash(token))
        return token

    def revoke(self, user: str) -> int:
        """End all of a user's tokens, and return how many there were."""
        with self.database.write() as connection:
            return int(connection.execute('DELETE FROM tokens WHERE "user" = ?', [user]).rowcount)

    def holders(self) -> dict[str, str]:
        """The user of each token, by its hash."""
        with self.database.read() as connection:
            self._last_read = found = dict(
                connection.execute('SELECT hash, "user" FROM tokens').fetchall()
            )
        return found

    def user_of(self, token: str) -> str | None:
        """Whose token it is, or None.

        While the database is down, the tokens that were last read still count. Any other raises.
        """
        try:
            return self.holders().get(_hash(token))
        except UnreachableError:
            if user := self._last_read.get(_hash(token)):
                return user
            raise


def _hash(token: str) -> str:
    """A token is 256 random bits, so its hash needs no salt and need not be slow."""
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()

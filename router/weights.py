"""The compiled examples: a table with a row for each feature and a column for each route."""

import json
import sys
import zlib
from array import array
from dataclasses import dataclass
from typing import Self

UNIT = 2**10  # weights are whole numbers of 1/UNIT, so their sums are the same on any machine
ZERO = 2**31  # added to each stored weight, so that none is negative
CELL = 4  # bytes


@dataclass(frozen=True)
class Weights:
    """The last column is for the counter-examples. The last row holds the columns' biases."""

    routes: list[str]
    common_names: list[str]  # of routes: those that occur in another's examples
    examples: int
    features: list[str]
    holders: list[int]  # how many examples have each feature
    cells: bytes | memoryview

    def row(self, index: int) -> int:
        """A row as one long integer, a weight to every 32 bits.

        Adding two such integers adds all their columns at once. That is as quick as NumPy at this
        size, and spares every start the tenth of a second that importing it takes.
        """
        size = CELL * (len(self.routes) + 1)
        return int.from_bytes(self.cells[index * size : (index + 1) * size], sys.byteorder)

    def columns(self, row: int) -> "array[int]":
        """The reverse of `row`."""
        return array("I", row.to_bytes(CELL * (len(self.routes) + 1), sys.byteorder))

    def to_bytes(self) -> bytes:
        """A checksum, a line of JSON, then the cells."""
        header = [self.routes, self.common_names, self.examples, self.features, self.holders]
        body = json.dumps(header).encode() + b"\n" + self.cells
        return zlib.crc32(body).to_bytes(4) + body

    @classmethod
    def from_bytes(cls, data: bytes) -> Self | None:
        """None if the data is damaged."""
        view, end = memoryview(data), data.find(b"\n", 4)
        if end < 0 or zlib.crc32(view[4:]) != int.from_bytes(view[:4]):
            return None
        routes, common_names, examples, features, holders = json.loads(data[4:end])
        return cls(routes, common_names, examples, features, holders, view[end + 1 :])

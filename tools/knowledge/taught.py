"""The files that `teach` writes, and the passages that their questions belong to."""

import hashlib
import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass
from itertools import accumulate
from pathlib import Path

from common.config import fold_key, load
from common.errors import InputError
from common.files import stamp, write_text
from common.schema import bind

VERSION = 1
MIN_QUOTE = 4  # letters; a shorter quote would be found anywhere

_HEADER = """\
# Model-written, by 'frontdesk teach'. You may edit it; comments are not kept.
# A fact's questions count only while its quote stands in the documents.
# 'asked' holds a hash of each text that the model has seen. Empty it to ask again.
"""


@dataclass(frozen=True)
class Fact:
    """Words from a passage, and questions that the passage answers there."""

    quote: str
    questions: tuple[str, ...] = ()


@dataclass(frozen=True)
class Taught:
    """What a model wrote: `queries` from a description, or `facts` from documents."""

    version: int = VERSION
    queries: tuple[str, ...] = ()
    facts: tuple[Fact, ...] = ()
    asked: tuple[str, ...] = ()


def read_taught(path: Path) -> Taught:
    """What the file holds, which is nothing if it is missing."""
    if not stamp(path):
        return Taught()
    document = load(path)
    given = document.data if isinstance(document.data, dict) else {}
    version = next((str(value) for key, value in given.items() if fold_key(key) == "version"), "")
    if version.isdecimal() and int(version) > VERSION:
        raise InputError(f"{path} was written by a newer Frontdesk. Upgrade, or remove the file.")
    return bind(Taught, document)


def write_taught(path: Path, taught: Taught) -> None:
    import yaml

    data = {key: value for key, value in asdict(taught).items() if value}
    dumper = getattr(yaml, "CSafeDumper", yaml.SafeDumper)
    text = yaml.dump(data, Dumper=dumper, allow_unicode=True, sort_keys=False, width=10**6)
    write_text(path, _HEADER + text)


def digest(text: str) -> str:
    """Identifies a text, whatever its spacing."""
    return hashlib.sha256("".join(text.split()).encode(errors="replace")).hexdigest()[:12]


def untaught(taught: Taught, texts: Sequence[str]) -> list[int]:
    """The numbers of the texts that no model has been asked about, less any copies."""
    asked, numbers = set(taught.asked), {digest(text): n for n, text in enumerate(texts)}
    return [number for key, number in numbers.items() if key not in asked]


def locate(facts: Iterable[Fact], texts: Sequence[str]) -> Iterator[tuple[int, Fact]]:
    """Each fact whose quote stands in the texts, after the number of the text that has it."""
    parts = list(map(_letters, texts))
    whole, starts, number = "".join(parts), [0, *accumulate(map(len, parts))], 0
    for fact in facts:
        if len(quote := _letters(fact.quote)) < MIN_QUOTE:
            continue
        # Facts are kept in the documents' order, so the search goes on from the last one.
        if (at := whole.find(quote, starts[number])) >= 0 or (at := whole.find(quote)) >= 0:
            number = bisect_right(starts, at + len(quote) // 2) - 1
            yield number, fact


def questions_in(files: Iterable[Path], texts: Sequence[str]) -> list[tuple[int, str]]:
    """The files' questions, each after the number of the text that answers it."""
    if not (facts := [fact for file in files for fact in read_taught(file).facts]):
        return []
    found = ((number, text) for number, fact in locate(facts, texts) for text in fact.questions)
    return list(dict.fromkeys(found))


def _letters(text: str) -> str:
    """The text without spacing, punctuation or case, all of which a model may copy wrongly."""
    return re.sub(r"[\W_]+", "", text).casefold()

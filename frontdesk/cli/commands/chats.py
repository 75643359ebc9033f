import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import click

from agents.chats import ChatSummary, title_of
from agents.turns import Part, Turn
from common.database import StoreError
from common.errors import InputError
from common.names import unknown
from common.text import fold
from frontdesk.cli import terminal
from frontdesk.cli.app import as_text, pass_desk
from frontdesk.desk import Frontdesk
from frontdesk.history.store import local_time

RECAP_TURNS = 2
_LINE_CHARS = 64
_INLINE_MARKUP = r"[\\`*~\[<&]|(?<!\w)_"
_BLOCK_MARKUP = r"^\s*[-+=#>|]|^ {4}|^\t"


@click.command()
@click.option("--search", type=as_text, metavar="TEXT", help="Only chats with all of these words.")
@click.option("--export", type=as_text, metavar="NAME", help="Print this chat as Markdown.")
@click.option("--delete", type=as_text, metavar="NAME", help="Delete this chat.")
@pass_desk
def chats(desk: Frontdesk, search: str | None, export: str | None, delete: str | None) -> None:
    """List saved chats, newest first."""
    if [search, export, delete].count(None) < 2:
        raise click.UsageError("Use only one of --search, --export and --delete.")
    if search is not None:
        _show(_found(desk, search), "No chat has those words.")
    elif export is not None:
        terminal.result(as_markdown(list(desk.chats.load(_saved(desk, export), {}).values())))
    elif delete is not None:
        terminal.note(f"Deleted '{delete}' (turns: {desk.chats.delete(_saved(desk, delete))}).")
    else:
        show_chats(desk)


def show_chats(desk: Frontdesk, limit: int | None = None) -> None:
    _show(desk.chats.summaries()[:limit], "No chats are saved yet.")


def show_recap(name: str, turns: Sequence[Turn]) -> None:
    """Show the last turns of a chat that is being continued."""
    terminal.note(f"Carrying on '{name}' (turns so far: {len(turns)}): {_title(turns)}")
    for part in (part for turn in turns[-RECAP_TURNS:] for part in turn.parts):
        terminal.note(f"  you: {terminal.one_line(part.step.query, _LINE_CHARS)}")
        answer = terminal.one_line(part.answer.text, _LINE_CHARS)
        terminal.note(f"  {part.step.specialist}: {answer}")


def as_markdown(turns: Sequence[Turn]) -> str:
    return f"# {_escaped(_title(turns))}\n\n{exchanges(turns)}"


def exchanges(turns: Sequence[Turn], specialist: str | None = None) -> str:
    parts = (part for turn in turns for part in turn.parts)
    return "\n\n".join(_exchange(p) for p in parts if specialist in (None, p.step.specialist))


def _exchange(part: Part) -> str:
    step, sources = part.step, dict.fromkeys(citation.label for citation in part.citations)
    has_markup = re.search(f"{_INLINE_MARKUP}|{_BLOCK_MARKUP}", step.query, re.MULTILINE)
    query = _fenced(step.query) if has_markup else step.query
    answer = part.answer.text if _is_contained(part.answer.text) else _fenced(part.answer.text)
    text = f"## You\n\n{query}\n\n## {step.specialist} ({step.rule})\n\n{answer}"
    listed = "".join(f"\n- {_escaped(each)}" for each in sources)
    return f"{text}\n\nSources:{listed}" if sources else text


def _is_contained(markdown: str) -> bool:
    """Whether it holds no HTML or image, and leaves no block open for the next turn to fall in."""
    from markdown_it import MarkdownIt

    blocks = MarkdownIt().enable("table").parse(f"{markdown}\n\n## Next")
    kinds = {token.type for block in blocks for token in (block, *(block.children or ()))}
    return blocks[-1].type == "heading_close" and not kinds & {"html_block", "html_inline", "image"}


def _fenced(text: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}text\n{text}\n{fence}"


def _escaped(line: str) -> str:
    return re.sub(_INLINE_MARKUP, r"\\\g<0>", " ".join(line.splitlines()))


def _title(turns: Sequence[Turn]) -> str:
    return title_of(next((turn.query.text for turn in turns if turn.query.text), ""))


def _saved(desk: Frontdesk, name: str) -> str:
    if name not in (names := [chat.name for chat in desk.chats.summaries()]):
        raise InputError(unknown("chat", name, names))
    return name


def _found(desk: Frontdesk, wanted: str) -> Iterator[ChatSummary]:
    """The chats that contain every word, each with its best-matching line under its title."""
    if not (words := set(fold(wanted).split())):
        raise InputError("Give --search some words to look for.")
    for chat in desk.chats.summaries():
        try:
            turns = desk.chats.load(chat.name, {}).values()
        except StoreError as error:
            terminal.warn(str(error))
            continue
        said = "\n".join(f"{turn.query.text}\n{turn.answer}" for turn in turns)
        everything = fold(f"{chat.name}\n{said}")
        if all(word in everything for word in words):
            line = max(said.splitlines(), key=lambda line: sum(w in fold(line) for w in words))
            yield replace(chat, title=f"{chat.title}\n{_excerpt(line, words)}")


def _excerpt(line: str, words: Iterable[str]) -> str:
    first = min((at for word in words if (at := fold(line).find(word)) >= 0), default=0)
    start = max(first - _LINE_CHARS // 3, 0)
    return f"“{'…' if start else ''}{terminal.one_line(line[start:], _LINE_CHARS)}”"


def _show(found: Iterable[ChatSummary], if_none: str) -> None:
    if rows := [[chat.name, chat.turns, local_time(chat.time)[:16], chat.title] for chat in found]:
        terminal.table(["chat", "turns", "last used", "title"], rows)
    else:
        terminal.note(if_none)

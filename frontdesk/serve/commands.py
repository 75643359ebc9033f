"""`/help`, `/why` and `/wrong`, sent as a message from any chat client."""

import re
from dataclasses import dataclass, replace

from agents.turns import Query, Turn
from common.errors import FrontdeskError
from common.names import find_name, unknown
from frontdesk.chat import Chat
from frontdesk.desk import Frontdesk

COMMAND = re.compile(r"\s*[/／](help|why|wrong)(?:\s+[@＠]?(\S.*+))?\s*", re.IGNORECASE)
_ASKING_AGAIN = re.compile(r"\s*\*Asking `([^`\n]+)` instead\.[^\n]*\s*")
_HELP = """Ask a question, and it goes to the specialist that suits it.

- `@NAME question` asks that specialist.
- `/why` explains where your last question went.
- `/wrong NAME` asks that specialist instead, and records your correction.

The specialists:
"""

Exchanges = list[tuple[Query, str]]


@dataclass(frozen=True)
class Result:
    text: str
    ask_again: Query | None = None  # in place of the last turn; its answer follows `text`


def without_commands(exchanges: Exchanges) -> Exchanges:
    """The exchanges that models may see. A `/wrong` that was answered replaces the turn before."""
    kept: Exchanges = []
    for query, reply in exchanges:
        if not COMMAND.fullmatch(query.text):
            kept.append((query, reply))
        elif kept and (again := _ASKING_AGAIN.match(reply)):
            kept[-1] = replace(kept[-1][0], to=again[1]), reply[again.end() :] or "…"
    return kept


def run(desk: Frontdesk, chat: Chat, last: Turn | None, command: re.Match[str]) -> Result:
    """The reply to a command, in Markdown. A mistake is a reply too, as every client shows one."""
    verb, names = command[1].lower(), list(desk.roster_for(chat.user))
    if verb == "help":
        about = {route.name: f": {route.description}" for route in desk.router.table.candidates}
        lines = (f"\n- {code(name)}{about.get(name, '')}".rstrip(": ") for name in names)
        return Result(_HELP + "".join(lines))
    if last is None:
        return Result("Nothing has been answered in this chat yet. Ask something first.")
    if not last.parts:
        return Result("There is no record of who gave the last answer. Ask your question again.")
    if verb == "why":
        return Result(_why(desk, chat, last))
    if not (name := find_name((command[2] or "").strip(), names)):
        problem = code(unknown("specialist", command[2][:40], names)) if command[2] else ""
        return Result(f"Write `/wrong NAME`. {problem or '`/help` lists the names.'}")
    return _wrong(desk, chat, last, name)


def code(text: str) -> str:
    """The text as inline code, which Markdown leaves alone."""
    return "`" + " ".join(text.replace("`", "'").split()) + "`"


def _why(desk: Frontdesk, chat: Chat, last: Turn) -> str:
    lines, gates = [], desk.router.gates
    for step in (part.step for part in last.parts):
        decision = desk.route(step.query, user=chat.user)
        lines += [f"It went to {code(step.specialist)}, by the rule `{step.rule}`.", ""]
        lines += [f"The router says: {code(decision.reason)}", ""]
        for each in decision.ranked:
            scores = f"score {each.score:.1f}, confidence {each.confidence:.2f}"
            evidence = code(", ".join([each.tier, *each.evidence]))
            lines.append(f"- {code(each.name)}: {scores}, by {evidence}")
        lines.append("")
    needs = f"A route needs a score of {gates.score:g} and a confidence of {gates.confidence:g}."
    return "\n".join([*lines, needs])


def _wrong(desk: Frontdesk, chat: Chat, last: Turn, name: str) -> Result:
    step = last.parts[-1].step
    if step.specialist == name and step.rule in ("hit", "forced"):
        return Result(f"{code(name)} gave that answer already.")
    try:
        chat.correct(name)
        note = "Your correction is recorded."
    except FrontdeskError as error:
        desk.warn(f"A correction was not recorded. {error}")
        note = "Your correction could not be recorded."
    if len(last.parts) > 1:  # the other parts were not wrong
        return Result(f"{note} To ask again, send that part after `@{name}`.")
    if not desk.dispatcher(chat.user).may_see(name, step):
        ask = f"If {code(name)} may see it, send it again after `@{name}`."
        return Result(f"{note} Your question was private, so it was not passed on. {ask}")
    again = replace(last.query, text=step.query, to=name)
    return Result(f"*Asking {code(name)} instead. {note}*\n\n", again)

"""Showing a turn's events, and the router's reasons."""

import json
import sys
from collections.abc import Generator, Mapping
from contextlib import closing
from typing import TYPE_CHECKING

from agents.events import Done, Event, Routed, Sourced, ToolStarted
from agents.models.base import Notice, Text
from agents.turns import Step, Turn
from frontdesk.cli import terminal
from router import Decision
from router.routes import Gates
from tools.calling import ToolCall

if TYPE_CHECKING:
    from frontdesk.cli.markdown import MarkdownStream

_WORTH_NAMING = 5  # examples give almost any query a score of a point or two


class PlainWriter:
    """The answer as the model wrote it, for a pipe."""

    def __init__(self) -> None:
        self._mid_line = False

    def feed(self, text: str) -> None:
        terminal.result(text, end="")
        self._mid_line = not text.endswith("\n")

    def finish(self) -> None:
        if self._mid_line:
            self.feed("\n")


def show_turn(
    events: Generator[Event, None, None], responders: Mapping[str, object], *, answer: bool = True
) -> Turn:
    """Show a turn as it happens. With `answer` off, stdout is left to the caller."""
    writer: PlainWriter | MarkdownStream | None = None
    try:
        with closing(events):
            for event in events:
                if isinstance(event, Done):
                    return event.turn
                if isinstance(event, Text) and answer:
                    writer = writer or _new_writer()
                    writer.feed(event.text)
                elif isinstance(event, Routed | ToolStarted | ToolCall | Notice | Sourced):
                    if writer:
                        writer.finish()
                        if isinstance(event, Routed):
                            terminal.result()
                    writer = None
                    _show_event(event, responders, answer)
    finally:
        if writer:
            writer.finish()
        terminal.hide()
    raise AssertionError("a turn ends with Done")


def _new_writer() -> "PlainWriter | MarkdownStream":
    if not sys.stdout.isatty():
        return PlainWriter()
    from frontdesk.cli.markdown import MarkdownStream

    return MarkdownStream()


def _show_event(event: Event, responders: Mapping[str, object], answer: bool) -> None:
    waiting_for = ""
    match event:
        case Routed(step):
            terminal.note(trace_line(step))
            terminal.note(title(step.specialist, responders[step.specialist]), style="bold")
        case ToolStarted(name):
            waiting_for = terminal.one_line(name, 60)
        case ToolCall():
            terminal.note(tool_line(event), style="cyan" if event.ok else "yellow")
        case Notice(text):
            terminal.warn(text)
        case Sourced(citations) if answer:
            sources = dict.fromkeys(f"{each.label}  {each.url}".strip() for each in citations)
            terminal.result("\nSources:\n" + "\n".join(f"  {source}" for source in sources))
    terminal.spinner(waiting_for)


def title(name: str, responder: object) -> str:
    shown = name.upper() if len(name) <= 2 else name[0].upper() + name[1:]
    return f"{getattr(responder, 'EMOJI', '🤖')} {shown}"


def trace_line(step: Step) -> str:
    details = [step.rule, step.reason]
    if step.rule in ("hit", "split", "fallback") and step.decision.ranked:
        leader = step.decision.ranked[0]
        figures = [f"score {leader.score:.0f}", f"confidence {leader.confidence:.2f}"]
        if step.rule == "fallback" and leader.score < _WORTH_NAMING:
            details = [step.rule, "no specialist comes close"]
        elif step.rule == "fallback":
            details = [step.rule, f"nearest: {leader.name}", *figures]
        else:
            two = ", ".join(leader.evidence[:2])
            evidence = two if len(two.encode()) <= 18 else terminal.one_line(leader.evidence[0], 18)
            details = [leader.tier, evidence, *figures, step.rule]
    line = terminal.one_line(" · ".join(filter(None, details)), 300)
    return f"[Router → {step.specialist}] {line}"


def tool_line(call: ToolCall) -> str:
    values = list(call.arguments.values())
    if len(values) == 1 and isinstance(values[0], str):
        arguments = values[0]
    else:
        pairs = call.arguments.items()
        arguments = ", ".join(f"{k}={json.dumps(v, ensure_ascii=False)}" for k, v in pairs)
    shown = terminal.one_line(call.result)
    if call.cut:
        shown += " (the result was too long, and was cut)"
    return f"  ⚙ {call.name}({terminal.one_line(arguments)}) → {shown}"


def show_decision(decision: Decision, gates: Gates) -> None:
    """The ranking, and whether the top route passed each gate."""
    terminal.result(f"{decision.hit.name if decision.hit else 'abstain'}: {decision.reason}")
    if decision.ranked:
        rows = (
            [c.name, f"{c.score:.1f}", f"{c.confidence:.2f}", c.tier, ", ".join(c.evidence)]
            for c in decision.ranked
        )
        terminal.table(["route", "score", "confidence", "tier", "evidence"], rows)
    for gate in ("score", "confidence"):
        needed = getattr(gates, gate)
        verdict = "no candidate"
        if decision.ranked:
            value = getattr(decision.ranked[0], gate)
            verdict = f"{'passed' if value >= needed else 'failed'} with {value:.3g}"
        terminal.result(f"{gate} gate {needed:g}: {verdict}")

"""Lets a workflow answer a query, as a specialist does."""

import re
from collections.abc import Callable, Generator, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar

from agents.events import Event, Referral, Sourced
from agents.models.base import Message, Notice, Text
from agents.turns import Answer, Request
from common.errors import FrontdeskError, InputError
from tools.calling import ToolCall
from tools.knowledge import Citation
from workflows.inputs import Input, assignments, text_input
from workflows.store import Run

if TYPE_CHECKING:
    from workflows.definition import Workflow

Ask = Callable[[Input, str], str]
"""Asks a person for an input. The text says what was wrong with their last answer, if anything."""

_COLON = re.compile(r":\s|：")


@dataclass(frozen=True)
class WorkflowResponder:
    EMOJI: ClassVar[str] = "🧩"

    name: str
    load: Callable[[], "Workflow"]
    run: Callable[["Workflow", Mapping[str, Any]], tuple[Run, Sequence[ToolCall]]]
    ask: Ask | None = None

    def resume(self, history: Sequence[Message]) -> None:
        """A workflow has no memory: each query is a run of its own."""

    def stream(self, query: Request) -> Generator[Event, None, Answer]:
        workflow = self.load()
        given, text = assignments(query.text, workflow.inputs, addressed=query.chosen)
        if query.follows and not query.chosen and not given:
            yield Referral()  # "make it shorter" must not run every step again
        if query.images:
            yield Notice("A workflow takes only text, so it does not see the image.")
        if text.casefold() == self.name.casefold():
            text = ""

        if found := _input_from_text(text, query, workflow.inputs, given):
            name, given[name] = found
            if name != "query":
                yield Notice(f"Taking {given[name][:60]!r} as {name}.")
        missing = [i for name, i in workflow.inputs.items() if i.required and name not in given]
        given |= self._ask_for(missing) if missing else {}

        run, calls = self.run(workflow, given)
        yield from calls
        yield run.usage
        if run.error:
            raise FrontdeskError(run.error)
        answer = (run.output or "").strip("\n") or f"'{self.name}' has run. It gave no output."
        yield Text(answer)
        if citations := _citations(run):
            yield Sourced(citations)
        return Answer.of(query.text, answer)

    def _ask_for(self, missing: Sequence[Input]) -> dict[str, str]:
        if not self.ask:
            names = ", ".join(input.name for input in missing)
            pairs = " ".join(f'{input.name}="…"' for input in missing)
            raise InputError(f"'{self.name}' needs: {names}. Add this to your query: {pairs}")
        answers = {}
        for input in missing:
            answers[input.name] = self.ask(input, "")
            while problem := _input_problem(input, answers[input.name]):
                answers[input.name] = self.ask(input, problem)
        return answers


def _input_from_text(
    text: str, query: Request, inputs: Mapping[str, Input], given: Mapping[str, str]
) -> tuple[str, str] | None:
    """The input that a query's text stands for, and its value.

    "Give me a quote" is a request, not an amount. So unless there is an input called `query`,
    the text counts only if the user chose the workflow, or from a colon on.
    """
    if not (input := text_input(inputs, given)):
        return None
    if input.name != "query" and not query.chosen:
        text = "".join(_COLON.split(text, maxsplit=1)[1:]).strip()
    if input.type == "string" or not text:
        text = f"{text}\n\n{query.context}".strip()
    return None if _input_problem(input, text) else (input.name, text)


def _input_problem(input: Input, text: str) -> str:
    try:
        input.convert(text)
    except InputError as error:
        return str(error)
    return "" if text.strip() else f"'{input.name}' is required."


def _citations(run: Run) -> tuple[Citation, ...]:
    found = []
    for step in run.steps.values():
        cited = step.outputs.get("citations")
        for row in cited if isinstance(cited, list) else ():
            if isinstance(row, dict) and row.keys() >= {"source", "text"}:
                found.append(Citation(str(row["source"]), str(row["text"])))
    return tuple(dict.fromkeys(found))

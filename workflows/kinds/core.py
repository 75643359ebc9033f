"""The kinds of step that use the desk's models, specialists, tools and documents, and `set`."""

import os
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any, TypedDict

from agents.events import Relay, Sourced
from agents.models.base import Message, Notice
from agents.specialist import as_responder
from agents.turns import Request
from common.errors import FrontdeskError, InputError
from common.names import unknown
from common.schema import between
from tools import calc
from tools.calling import call_tool
from tools.knowledge.search import MAX_TOP_K
from workflows.context import RejectedError, Resources, StepContext
from workflows.registry import Check, step_kind
from workflows.templates.pieces import Json
from workflows.validation import check_schema, json_in, schema_problem

# The embedded model may have to be downloaded first, and parallel steps queue for it.
MODEL_TIMEOUT = 900.0


class ModelOutput(TypedDict):
    text: str
    data: Any


class AgentOutput(TypedDict):
    text: str
    citations: list[dict[str, str]]


class ToolOutput(TypedDict):
    raw: str
    result: Any
    data: Any


class KnowledgeOutput(TypedDict):
    context: str
    citations: list[dict[str, str]]
    sources: list[str]
    trace: Mapping[str, Any]
    count: int


def _check_name(resource: str, argument: str) -> Check:
    """A check that `argument` names a model or a specialist that exists."""

    def check(given: Mapping[str, Any], resources: Resources) -> Iterator[tuple[str, str]]:
        try:
            if isinstance(name := given.get(argument), str | None):
                getattr(resources, resource)(name)
        except InputError as error:
            yield argument, str(error)

    return check


@step_kind(check=_check_name("model", "model"), timeout=MODEL_TIMEOUT)
def llm(
    context: StepContext,
    prompt: str,
    system: str = "",
    model: str | None = None,
    schema: Annotated[Any, check_schema] = None,
    temperature: Annotated[float, between(0, 2)] | None = None,
) -> ModelOutput:
    messages: list[Message] = [{"role": "system", "content": system}] if system else []
    messages.append({"role": "user", "content": prompt})
    if rejected := context.rejected:
        messages.append({"role": "assistant", "content": rejected.answer})
        messages.append({"role": "user", "content": f"{rejected}\nAnswer again, and put it right."})

    writer = context.resources.model(model)
    stream = Relay(writer.stream(messages, temperature=temperature, schema=schema))
    for _ in context.follow(iter(stream)):
        pass
    reply, text = stream.result, stream.result.text.strip()
    context.report(reply.usage)
    if reply.cut:
        raise FrontdeskError(f"The answer was cut: {reply.cut}.")
    data = json_in(text)
    if schema is not None and (reason := schema_problem(text if data is None else data, schema)):
        raise RejectedError(f"The output is not valid. {reason}", text)
    return {"text": text, "data": data}


@step_kind(check=_check_name("specialist", "name"), timeout=MODEL_TIMEOUT)
def agent(context: StepContext, name: str, query: str) -> AgentOutput:
    specialist = context.resources.specialist(name)
    specialist.approve = context.approve
    if rejected := context.rejected:
        query += f"\n\nYour last answer was:\n{rejected.answer}\n\n{rejected}\nPut it right."

    stream, citations = Relay(as_responder(specialist).stream(Request(query))), []
    for event in context.follow(iter(stream)):
        if isinstance(event, Sourced):
            citations += [citation.to_dict() for citation in event.citations]
    if stream.result.cut:
        raise FrontdeskError(f"The answer was cut: {stream.result.cut}.")
    return {"text": stream.result.text.strip(), "citations": citations}


def _check_tool(given: Mapping[str, Any], resources: Resources) -> Iterator[tuple[str, str]]:
    schema: Mapping[str, Any] = {}
    # A server that is down is no mistake in the file: it fails its step, which may have a fallback.
    with suppress(FrontdeskError):
        try:
            if isinstance(given["name"], str):
                schema = resources.tool(given["name"]).parameters
        except InputError as error:
            yield "name", str(error)
    if not isinstance(arguments := given.get("arguments", {}), dict):
        return
    known = schema.get("properties", {})
    extra = [name for name in arguments if name not in known]
    if extra and schema.get("additionalProperties") is False:
        yield "arguments", unknown("argument", extra[0], known)
    elif missing := [name for name in schema.get("required", ()) if name not in arguments]:
        yield "arguments", f"The tool needs '{missing[0]}'. Add it under 'arguments'."


@step_kind(check=_check_tool)
def tool(context: StepContext, name: str, arguments: Json | None = None) -> ToolOutput:
    found = context.resources.tool(name)
    given: Any = {} if arguments is None else arguments
    call = call_tool([found], found.name, given, context.approve)
    context.report(call)
    if not call.ok:
        raise FrontdeskError(call.result.removeprefix("Error: "))
    result = call.value
    data = json_in(result, wrapped=False) if isinstance(result, str) else result
    if found is calc:  # of `1/3 ≈ 0.333`, the part that can be compared with a number
        data = json_in(result.rpartition("≈")[2])
    if isinstance(result, dict) and list(result) == ["result"]:  # how MCP wraps a lone value
        result = result["result"]
    return {"raw": call.result, "result": result, "data": data}


def _check_folder(given: Mapping[str, Any], resources: Resources) -> Iterator[tuple[str, str]]:
    folder = given["folder"]
    if isinstance(folder, Path) and not os.path.isdir(folder):  # noqa: PTH112 - it never raises
        yield "folder", f"There is no folder {folder}. A path starts from the workflow's file."


@step_kind(check=_check_folder)
def knowledge(
    context: StepContext,
    folder: Path,
    query: str,
    top_k: Annotated[int, between(1, MAX_TOP_K)] = 5,
    final_top_k: Annotated[int, between(1, MAX_TOP_K)] | None = None,
    filter: str | None = None,
) -> KnowledgeOutput:
    documents = context.resources.knowledge(folder)
    found = documents.search(query, top_k=top_k, final_top_k=final_top_k or top_k, filter=filter)
    for problem in found.warnings:
        context.report(Notice(problem))
    return {
        "context": found.context,
        "citations": [citation.to_dict() for citation in found.citations],
        "sources": list(found.sources),
        "trace": found.trace,
        "count": len(found.citations),
    }


@step_kind(name="set")
def set_values(context: StepContext, /, **values: Any) -> dict[str, Any]:
    return values

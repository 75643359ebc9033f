"""The steps that need no model: `tool`, `knowledge` and `set`."""

import os
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any, TypedDict

from agents.models.base import Notice
from common.errors import FrontdeskError, InputError
from common.names import unknown
from common.schema import between
from tools import calc
from tools.calling import call_tool
from tools.knowledge.search import MAX_TOP_K
from workflows.context import Resources, StepContext
from workflows.registry import step_kind
from workflows.templates.pieces import Json
from workflows.validation import json_in


class Called(TypedDict):
    raw: str
    result: Any
    data: Any


class Searched(TypedDict):
    context: str
    citations: list[dict[str, str]]
    sources: list[str]
    trace: Mapping[str, Any]
    count: int


def _check_tool(given: Mapping[str, Any], resources: Resources) -> Iterator[tuple[str, str]]:
    schema: Mapping[str, Any] = {}
    # A server that is down is no mistake in the file: it fails its step, which may have a plan B.
    with suppress(FrontdeskError):
        try:
            if isinstance(given["name"], str):
                schema = resources.tool(given["name"]).parameters
        except InputError as error:
            yield "name", str(error)
    if not isinstance(arguments := given.get("arguments", {}), dict):
        return
    known = schema.get("properties", {})
    strange = [name for name in arguments if name not in known]
    if strange and schema.get("additionalProperties") is False:
        yield "arguments", unknown("argument", strange[0], known)
    elif missing := [name for name in schema.get("required", ()) if name not in arguments]:
        yield "arguments", f"The tool needs '{missing[0]}'. Add it under 'arguments'."


@step_kind(check=_check_tool)
def tool(context: StepContext, name: str, arguments: Json | None = None) -> Called:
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
) -> Searched:
    documents = context.resources.knowledge(folder)
    found = documents.search(query, top_k=top_k, final_top_k=final_top_k or top_k, filter=filter)
    for problem in found.warnings:
        context.report(Notice(problem))
    return {
        "context": found.context,
        "citations": [asdict(citation) for citation in found.citations],
        "sources": list(found.sources),
        "trace": found.trace,
        "count": len(found.citations),
    }


@step_kind(name="set")
def set_values(context: StepContext, /, **values: Any) -> dict[str, Any]:
    return values

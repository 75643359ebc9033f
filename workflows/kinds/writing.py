"""The steps in which a model writes: `llm` and `agent`."""

from collections.abc import Iterator, Mapping
from dataclasses import asdict
from typing import Annotated, Any, TypedDict

from agents.events import Relay, Sourced
from agents.models.base import Message
from agents.specialist import as_responder
from agents.turns import Request
from common.errors import FrontdeskError, InputError
from common.schema import between
from workflows.context import RejectedError, Resources, StepContext
from workflows.registry import step_kind
from workflows.validation import check_schema, json_in, misfit

# The embedded model may have to be downloaded first, and parallel steps queue for it.
MODEL_TIMEOUT = 900.0


class ModelOutput(TypedDict):
    text: str
    data: Any


class AgentOutput(TypedDict):
    text: str
    citations: list[dict[str, str]]


def _check_model(given: Mapping[str, Any], resources: Resources) -> Iterator[tuple[str, str]]:
    try:
        if isinstance(name := given.get("model"), str | None):
            resources.model(name)
    except InputError as error:
        yield "model", str(error)


@step_kind(check=_check_model, timeout=MODEL_TIMEOUT)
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
    if schema is not None and (reason := misfit(text if data is None else data, schema)):
        raise RejectedError(f"The output is not valid. {reason}", text)
    return {"text": text, "data": data}


def _check_specialist(given: Mapping[str, Any], resources: Resources) -> Iterator[tuple[str, str]]:
    try:
        if isinstance(given["name"], str):
            resources.specialist(given["name"])
    except InputError as error:
        yield "name", str(error)


@step_kind(check=_check_specialist, timeout=MODEL_TIMEOUT)
def agent(context: StepContext, name: str, query: str) -> AgentOutput:
    specialist = context.resources.specialist(name)
    specialist.approve = context.approve
    if rejected := context.rejected:
        query += f"\n\nYour last answer was:\n{rejected.answer}\n\n{rejected}\nPut it right."

    stream, citations = Relay(as_responder(specialist).stream(Request(query))), []
    for event in context.follow(iter(stream)):
        if isinstance(event, Sourced):
            citations += [asdict(citation) for citation in event.citations]
    if stream.result.cut:
        raise FrontdeskError(f"The answer was cut: {stream.result.cut}.")
    return {"text": stream.result.text.strip(), "citations": citations}

"""What a client may send, and the conversation that its messages stand for."""

import json
import re
from dataclasses import dataclass
from functools import partial
from itertools import groupby
from typing import Annotated, Any, Literal, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError
from starlette.requests import Request

from agents.attachments import with_image_parts
from agents.turns import Query
from common.text import valid_unicode
from frontdesk.attachments import Attachment, query_with
from frontdesk.serve.answers import without_sources
from frontdesk.serve.commands import COMMAND, Exchanges, without_commands
from frontdesk.serve.errors import HttpError

B = TypeVar("B", bound="Body")

MAX_BODY_BYTES = 20_000_000
MAX_MESSAGES = 4_000
MAX_TEMPERATURE = 1.0  # some services refuse a higher one

_IMAGE = re.compile(r"data:image/(png|jpe?g|gif|webp);base64,[A-Za-z0-9+/=\s]+")
_BARE_MENTION = re.compile(r"\s*[@＠][a-z0-9_-]+[\s:：,，]*", re.IGNORECASE)
_NOTHING_TO_ANSWER = "There is nothing to answer. End 'messages' with a user's, that is not empty."
_OWN_TOOLS = "Specialists have tools of their own, and cannot call a client's"
# Each option that changes what an answer must be: the values that ask for nothing, and why not.
_CANNOT_HONOUR: dict[str, tuple[list[Any], str]] = {
    "tool_choice": (["none", "auto"], _OWN_TOOLS),
    "function_call": (["none", "auto"], _OWN_TOOLS),
    "n": ([1], "A turn has one answer"),
    "response_format": ([{"type": "text"}], "Answers are plain text"),
    "modalities": ([["text"]], "Answers are plain text"),
    "logprobs": ([], "Answers come without probabilities"),
}


def _valid_text(text: Any) -> Any:
    """A client that cuts a string short may leave half of a surrogate pair."""
    return valid_unicode(text) if isinstance(text, str) else text


def _as_parts(content: Any) -> Any:
    return [{"type": "text", "text": content}] if isinstance(content, str) else content or []


def _as_stops(stop: Any) -> Any:
    return [stop] if isinstance(stop, str) else stop or []


ValidText = Annotated[str, BeforeValidator(_valid_text)]
Stops = Annotated[
    list[Annotated[ValidText, Field(max_length=200)]],
    Field(max_length=16),
    BeforeValidator(_as_stops),
]


class Body(BaseModel):
    user: Any = None  # only a text names a person; some clients send an object


class ImageUrl(BaseModel):
    url: str


class ContentPart(BaseModel):
    type: Literal["text", "image_url"]
    text: ValidText = ""
    image_url: ImageUrl | None = None


class Message(BaseModel):
    role: Literal["system", "developer", "user", "assistant"]
    content: Annotated[list[ContentPart], Field(fail_fast=True), BeforeValidator(_as_parts)] = []

    @property
    def text(self) -> str:
        return _joined([part.text for part in self.content])

    @property
    def images(self) -> list[str]:
        shown = (part.image_url for part in self.content if part.type == "image_url")
        urls = [image.url if image else "" for image in shown]
        # An address would be fetched by the model's server, from inside the owner's network.
        if not all(map(_IMAGE.fullmatch, urls)):
            wanted = "a base64 data URL of a PNG, JPEG, GIF or WebP"
            raise HttpError(400, f"Send an image as {wanted}, not as a link.", param="messages")
        return urls


class StreamOptions(BaseModel):
    include_usage: bool | None = None


@dataclass(frozen=True)
class Conversation:
    instructions: str
    earlier: Exchanges  # each with its reply
    query: Query


class ChatBody(Body):
    model_config = ConfigDict(extra="allow")

    model: ValidText = "frontdesk"
    messages: list[Message] = Field(max_length=MAX_MESSAGES, fail_fast=True)
    stream: bool | None = None
    stream_options: StreamOptions | None = None
    temperature: float | None = Field(None, ge=0, le=2)
    max_tokens: int | None = None  # some clients say "no limit" with 0 or -1
    max_completion_tokens: int | None = None
    stop: Stops = []

    @property
    def stops(self) -> list[str]:
        return list(filter(None, self.stop))

    @property
    def capped_temperature(self) -> float | None:
        return self.temperature and min(self.temperature, MAX_TEMPERATURE)

    @property
    def reply_limit(self) -> int | None:
        return max(self.max_completion_tokens or self.max_tokens or 0, 0) or None

    def check_options(self) -> None:
        for name, (harmless, reason) in _CANNOT_HONOUR.items():
            if (value := getattr(self, name, None)) and value not in harmless:
                raise HttpError(400, f"{reason}. Leave out '{name}'.", param=name)

    def for_model(self) -> list[dict[str, Any]]:
        """The messages as they came, less the empty ones."""
        said = [
            {"role": m.role.replace("developer", "system"), "content": m.text}
            | ({"images": m.images} if m.images else {})
            for m in self.messages
            if m.text or m.images
        ]
        if not said:
            raise HttpError(400, _NOTHING_TO_ANSWER, param="messages")
        return list(map(with_image_parts, said))

    def conversation(self, to: str | None, join: bool = True) -> Conversation:
        """The messages as turns. Consecutive ones of a role are joined; any reply ends a turn.

        Without `join`, each user message is a turn: one that got no reply may have been private.
        """
        said = [message for message in self.messages if message.text or message.images]
        instructions = _joined([m.text for m in said if m.role in ("system", "developer")])
        spoken = (
            message
            for message in self.messages
            if message.role == "assistant"
            or (message.role == "user" and (message.text or message.images))
        )
        earlier: Exchanges = []
        query = None
        for role, run in groupby(spoken, partial(_run_key, join=join)):
            messages = list(run)
            text = _joined([message.text for message in messages])
            if role != "assistant":
                earlier += [(query, "…")] if query else []  # the query before got no reply
                urls = (url for message in messages for url in message.images)
                query = query_with((Attachment("", "(an image)", url) for url in urls), text, to)
            elif query:  # or else it is the client's greeting, which no specialist said
                earlier.append((query, without_sources(text) or "…"))
                query = None
        if query is None:
            raise HttpError(400, _NOTHING_TO_ANSWER, param="messages")
        # A bare `@name` is refused, and a client may keep the error as its reply.
        earlier = [
            (q, reply) for q, reply in earlier if q.images or not _BARE_MENTION.fullmatch(q.text)
        ]
        return Conversation(instructions, without_commands(earlier), query)


class RouteBody(Body):
    query: ValidText


class FeedbackBody(Body):
    id: str = Field(pattern=r"^[\w-]{1,100}$")
    specialist: ValidText | None = None
    helpful: bool | None = None


async def read_body(request: Request, shape: type[B]) -> B:
    body = bytearray()
    async for block in request.stream():
        body += block
        if max(len(body), int(request.headers.get("content-length", 0))) > MAX_BODY_BYTES:
            message = f"The request is over the limit of {MAX_BODY_BYTES:,} bytes. Send less."
            raise HttpError(413, message)
    try:
        return shape.model_validate(json.loads(body))
    except ValidationError as error:
        first = error.errors()[0]
        if not (where := ".".join(map(str, first["loc"]))):
            raise HttpError(400, "The body must be a JSON object.") from error
        given = f", not {first['input']!r:.40}" if first["type"] == "literal_error" else ""
        raise HttpError(400, f"'{where}': {first['msg']}{given}.", param=where) from error
    except (ValueError, RecursionError) as error:
        raise HttpError(400, f"The body is not valid JSON: {error}.") from error


def _run_key(message: Message, join: bool) -> object:
    """Equal for the messages that may be joined."""
    apart = message.role == "user" and (not join or COMMAND.fullmatch(message.text))
    return id(message) if apart else message.role


def _joined(texts: list[str]) -> str:
    return "\n\n".join(text for text in texts if text.strip())

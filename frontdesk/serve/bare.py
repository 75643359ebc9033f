"""A client's own requests, such as for a chat's title, get a model's bare reply."""

import re
from collections.abc import Sequence
from typing import Any

from agents.events import Done, Relay
from agents.models.base import Message, Model
from agents.turns import Answer, Part, Query, Step, Turn
from frontdesk.chat import Events
from frontdesk.desk import Frontdesk
from frontdesk.serve.errors import HttpError
from router import Decision
from router.routes import GENERAL

BARE_MODEL = "frontdesk-bare"
CLIENT_TASK = re.compile(
    r"\s*### Task:.*<chat_history>"  # Open WebUI
    r"|.{,20}a concise, 5-word-or-less title for the conversation",  # LibreChat
    re.DOTALL,
)


def bare_model(desk: Frontdesk) -> Model:
    """The model that may read private turns too, since such a request quotes the whole chat."""
    model, *others = set(map(desk.factory.model_of, desk.settings.private or [GENERAL]))
    if others:
        message = "This request may quote private turns, and no one model may read them all."
        raise HttpError(400, f"{message} Turn off titles, tags and suggestions in your client.")
    return model


def bare_reply(model: Model, messages: Sequence[Message], **options: Any) -> Events:
    """The reply as the events of a turn that nobody routed."""
    yield from (relay := Relay(model.stream(messages, **options)))
    reply, step = relay.result, Step("", "", "forced", "", Decision(True, None, (), ""))
    part = Part(step, Answer(reply.text, (), reply.cut), usage=reply.usage)
    yield Done(Turn(Query(""), (part,)))

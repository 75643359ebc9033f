"""Which attachments go with a request, and how images are sent to a model."""

import re
from collections.abc import Sequence

from agents.models.base import ContextFullError, Message, ModelError
from agents.models.errors import RefusedError
from agents.prompts import ATTACHED
from agents.turns import Part, Query, Step
from common.text import STOP_WORDS, tokens

_MENTION = re.compile(
    r"\b(?:the|this|that|these|those) (?:attach\w+|(?:file|document|pdf|(?:spread)?sheet|slide"
    r"|image|picture|photo|screenshot)s?)\b|附件|文件[里中]|文档[里中]|图[片里中]|[这那].?(?:文件|文档|表|图)",
    re.IGNORECASE,
)
_ABOUT_IMAGES = re.compile(r"image|vision|multi-?modal", re.IGNORECASE)
_TOO_LARGE = re.compile(
    r"(image|file|payload|body|entity|data.ur[il]).{0,80}(too (large|big|long)|exceed|larger than)"
    r"|\d ?(mi?b|bytes|(mega)?pixels|px)\b|max bytes",
    re.IGNORECASE,
)


def attachments_for(
    step: Step, query: Query, handed: Sequence[Part], visible: Sequence[Part]
) -> tuple[list[str], tuple[str, ...]]:
    """The texts and images of the query itself, and of the earlier parts that it draws on."""
    parts = [*handed, *([] if query.attachment else _asked_about(step, visible))]
    texts = [*(text for part in parts for text in _texts(part)), query.attachment]
    images = [*(image for part in parts for image in _images(part)), *query.images]
    return list(dict.fromkeys(filter(None, texts))), tuple(dict.fromkeys(images))


def _asked_about(step: Step, visible: Sequence[Part]) -> list[Part]:
    """The last part with an attachment, if the query names it, or has no other subject."""
    last = next((part for part in reversed(visible) if _texts(part)), None)
    own = (part for part in visible if part.step.specialist == step.specialist)
    if last and step.rule == "recall":  # its view of the chat has only queries and answers
        return [last]
    if last is None or any(_texts(part) == _texts(last) for part in own):
        return []
    unrouted = step.rule in ("fallback", "referred", "handed_back")
    if _MENTION.search(step.query) or (unrouted and _shares_a_word(_texts(last), step.query)):
        return [last]
    return []


def _shares_a_word(texts: Sequence[str], question: str) -> bool:
    asked = set(tokens(question)) - STOP_WORDS
    return any(not asked.isdisjoint(tokens(text)) for text in texts)


def _texts(part: Part) -> list[str]:
    asked = part.answer.messages[:1]
    return [text for message in asked for text in ATTACHED.findall(str(message["content"]))]


def _images(part: Part) -> list[str]:
    return [image for message in part.answer.messages[:1] for image in message.get("images", ())]


class ImagesRefusedError(ModelError):
    """The model would not take an image."""


def has_images(messages: Sequence[Message]) -> bool:
    return any(message.get("images") for message in messages)


def without_images(message: Message) -> Message:
    return {key: value for key, value in message.items() if key != "images"}


def with_image_parts(message: Message) -> Message:
    """The message as a request has it. The history keeps images apart, under "images"."""
    parts = [{"type": "image_url", "image_url": {"url": url}} for url in message.get("images", ())]
    text = {"type": "text", "text": message.get("content")}
    return {**without_images(message), "content": [text, *parts]} if parts else message


def may_refuse_images(error: ModelError) -> bool:
    """Whether the error may mean that the model takes no images. Servers word that differently."""
    return isinstance(error, RefusedError) or bool(_ABOUT_IMAGES.search(str(error)))


def image_error(model: str, error: ModelError) -> ImagesRefusedError:
    """Why a request with an image failed: its size, or else a model that cannot see."""
    if isinstance(error, ContextFullError) or _TOO_LARGE.search(str(error)):
        cause = f"The image is too large for {model}. Scale it down, or attach fewer."
    else:
        cause = (
            f"{model} did not take the image. If it cannot see, choose a model that can, "
            "with --model or /model."
        )
    return ImagesRefusedError(f"{cause}\n{error}")

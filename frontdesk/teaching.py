"""Has the chat model write example queries for a specialist. Routing itself never calls it."""

from collections.abc import Sequence
from itertools import cycle, islice

from agents.models.base import Model, ModelError, complete
from agents.models.response import find_json
from agents.prompts import in_language_of
from common.callbacks import Progress
from router.corrections import query_key
from router.routes import Route, split_list

REQUESTS = 8
EACH = 6  # queries asked for in one request
MAX_QUERY_CHARS = 200
MAX_SOURCE_CHARS = 1_200

# One prompt gives one kind of sentence, so each request asks for another.
_STYLES = [
    ("short questions", "简短的问题"),
    ("requests to do something", "让助手办事的请求"),
    ("descriptions of a problem", "对遇到的麻烦的描述"),
]
_QUERIES = {"type": "array", "items": {"type": "string"}, "minItems": EACH, "maxItems": EACH}
_SCHEMA = {
    "type": "object",
    "properties": {"queries": _QUERIES},
    "required": ["queries"],
    "additionalProperties": False,
}


def write_examples(
    model: Model, route: Route, passages: Sequence[str], progress: Progress
) -> list[str]:
    """New example queries, about passages from all over the documents or else the description."""
    spread = passages[:: max(len(passages) // REQUESTS, 1)]
    sources = islice(cycle(spread or split_list(route.description or route.name)), REQUESTS)
    known = {query_key(text) for text in (*route.examples, *route.model_written)}
    written: dict[str, str] = {}
    label = f"{model.name} is writing queries"
    for number, source in enumerate(sources):
        progress(label, number, REQUESTS)
        prompt = _prompt(route, source[:MAX_SOURCE_CHARS], _STYLES[number % len(_STYLES)])
        messages = [
            {"role": "system", "content": "You write test queries for a help desk."},
            {"role": "user", "content": prompt},
        ]
        reply = complete(model, messages, temperature=0.8, schema=_SCHEMA)
        for query in _queries_in(reply.text):
            if query_key(query) not in known:
                written.setdefault(query_key(query), query)
    progress(label, REQUESTS, REQUESTS)
    if not written:
        raise ModelError(f"{model.name} wrote no new query. Try again, or choose another --model.")
    return list(written.values())


def _prompt(route: Route, source: str, style: tuple[str, str]) -> str:
    """A prompt in the source's language: a small model copies that better than it obeys."""
    samples = "".join(f"\n- {example}" for example in route.examples[:5])
    return in_language_of(
        source,
        f"A help desk handles: {route.description}{samples and f' Users have asked:{samples}'}\n\n"
        f"Subject:\n{source}\n\nWrite {EACH} different {style[0]} that a user might type about "
        "this subject, in its language. Speak as the user, in varied, everyday words.",
        f"某服务台负责：{route.description}{samples and f' 用户问过：{samples}'}\n\n"
        f"主题：\n{source}\n\n请用用户的口吻，就这个主题写 {EACH} 条不同的{style[1]}。"
        "用日常的中文，措辞各不相同。",
    )


def _queries_in(reply: str) -> list[str]:
    found = find_json(reply)
    items = found.get("queries") if isinstance(found, dict) else found
    texts = [item for item in items if isinstance(item, str)] if isinstance(items, list) else []
    lines = (" ".join(text.split()) for text in texts[: 2 * EACH])
    return [line for line in lines if 3 <= len(line) <= MAX_QUERY_CHARS and line.isprintable()]

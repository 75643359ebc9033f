"""The `http` step. Only the workflow's file chooses the host, never the data of a run."""

import json as json_module
import re
import string
from collections.abc import Iterator, Mapping
from contextlib import closing
from functools import cache
from typing import TYPE_CHECKING, Annotated, Any, Literal, TypedDict
from urllib.parse import quote, urlencode

from common.errors import FrontdeskError, InputError
from common.proxies import client_for
from common.schema import between
from workflows.context import Resources, StepContext
from workflows.registry import step_kind
from workflows.templates.pieces import Json, Pieces, as_text
from workflows.validation import json_in

if TYPE_CHECKING:
    from ssl import SSLContext

    from httpx2 import Client, Request, Response

DEFAULT_BYTES = 2_000_000
MAX_BYTES = 10_000_000
MAX_REDIRECTS = 5

_HAS_HOST = re.compile(r"https?://[^/?#]+[/?#]", re.IGNORECASE)
_FIXED_HOST = (
    "Data cannot choose the host. Start the URL with http:// or https://, the host and a /, "
    "or with {{ env.NAME }}."
)


class HttpOutput(TypedDict):
    status_code: int
    text: str
    data: Any


def _check(given: Mapping[str, Any], resources: Resources) -> Iterator[tuple[str, str]]:
    url = getattr(given["url"], "source", given["url"]).strip()
    fixed = re.match(r"https?://[^/?#{]+([/?#]|$)", url, re.IGNORECASE)
    decided_later = re.match(r"(https?://[^/?#{]*)?(\{%|\{\{-?\s*env\b)", url, re.IGNORECASE)
    if not (fixed or decided_later):
        yield "url", _FIXED_HOST
    if isinstance(headers := given.get("headers"), dict):
        for value in headers.values():
            if isinstance(value, str) and (variable := re.search(r"\$\{(\w+)\}", value)):
                yield "headers", f"Write {variable[0]} as {{{{ env.{variable[1]} }}}}."


def _check_headers(headers: Mapping[str, str]) -> None:
    for name in headers:
        if name.casefold() == "host" or not re.fullmatch(r"[\w-]+", name, re.ASCII):
            raise InputError(f"The header '{name}' cannot be set. Remove it.")


@step_kind(check=_check, timeout=60, secrets=True)
def http(
    context: StepContext,
    url: Pieces,
    method: Literal["get", "head", "options", "put", "delete", "post", "patch"] | None = None,
    params: Mapping[str, tuple[str, ...]] | None = None,
    headers: Annotated[Mapping[str, str | None], _check_headers] | None = None,
    json: Json | None = None,
    max_bytes: Annotated[int, between(1, MAX_BYTES)] = DEFAULT_BYTES,
    idempotent: bool = False,
) -> HttpOutput:
    import httpx2

    verb = (method or ("get" if json is None else "post")).upper()
    if verb in ("POST", "PATCH") and not idempotent:
        context.no_retry = f"a {verb} is sent again only if the step says 'idempotent: true'"
    sent = httpx2.Headers({} if json is None else {"Content-Type": "application/json"})
    sent.update({name: _header(value) for name, value in (headers or {}).items() if value})
    body = None if json is None else json_module.dumps(json, allow_nan=False)
    try:
        address = httpx2.URL(build_url(url, params or {}))
        if address.userinfo:
            raise FrontdeskError("Put the name and password in an Authorization header.")
        timeout = context.seconds_left + 1  # the step's own time-out comes first
        client = client_for(str(address), httpx2.Client, timeout=timeout, verify=_ssl_context())
        with client:
            request = client.build_request(verb, address, headers=sent, content=body)
            with closing(_send(client, request)) as response:
                text = _read(response, max_bytes, context)
    except (httpx2.HTTPError, httpx2.InvalidURL) as error:
        raise FrontdeskError(f"The request failed: {error}. Check the URL.") from error
    if not response.is_success:
        # Masked before it is cut, or half a secret could be left.
        said = " ".join(context.mask(text).split())[:300]
        raise FrontdeskError(f"{address.host} answered {response.status_code}. {said}".strip())
    return {"status_code": response.status_code, "text": text, "data": json_in(text, wrapped=False)}


def build_url(pieces: Pieces, params: Mapping[str, tuple[str, ...]]) -> str:
    """Percent-encode each value, so that it stays within its one segment or parameter."""
    url = ""
    for piece in pieces:
        if piece.origin == "file" or (piece.origin == "secret" and "?" not in url):
            url = (url + piece.value).lstrip()
        elif _HAS_HOST.match(url):
            url += quote(as_text(piece.value), safe="", errors="replace")
        else:
            raise FrontdeskError(_FIXED_HOST)
    path, _, query = url.strip().partition("#")[0].partition("?")
    if not _HAS_HOST.match(f"{path}/"):
        raise FrontdeskError("The URL must start with http:// or https://, and a host.")
    if {".", ".."} & set(path.split("/")):
        raise FrontdeskError("A part of the URL's path is '.' or '..', which would lead elsewhere.")
    added = urlencode(params, doseq=True, quote_via=quote, errors="replace")
    return f"{path}?{'&'.join(filter(None, [query, added]))}" if query or added else path


def _header(value: str) -> str:
    """Percent-encode line breaks, and whatever else a header cannot hold."""
    return quote(value.strip(), safe=f" {string.punctuation}", errors="replace")


@cache
def _ssl_context() -> "SSLContext":
    import httpx2

    return httpx2.create_ssl_context()


def _send(client: "Client", request: "Request") -> "Response":
    for _ in range(MAX_REDIRECTS + 1):
        response = client.send(request, stream=True)
        if response.next_request is None:
            return response
        response.close()
        old, new = request.url, response.next_request.url
        if (old.host, old.port) != (new.host, new.port) or new.scheme not in (old.scheme, "https"):
            raise FrontdeskError(
                f"{old.host} redirects to {new.scheme}://{new.netloc.decode()}, "
                "which was not followed. If you trust that address, write it in the file."
            )
        request = response.next_request
    raise FrontdeskError(f"{request.url.host} redirects over the limit of {MAX_REDIRECTS} times.")


def _read(response: "Response", limit: int, context: StepContext) -> str:
    body = bytearray()
    for chunk in context.follow(chunk for chunk in response.iter_bytes()):
        body += chunk
        if len(body) > limit:
            raise FrontdeskError(
                f"The response is over the limit of {limit:,} bytes. Ask for less, or raise "
                "'max_bytes'."
            )
    return body.decode(response.encoding or "utf-8", "replace").removeprefix("\ufeff")

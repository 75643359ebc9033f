"""HTTP clients that use the environment's proxy, except to reach this machine."""

from collections.abc import Callable
from ipaddress import ip_address
from typing import Any, TypeVar
from urllib.parse import urlsplit

from common.errors import FrontdeskError

C = TypeVar("C")


def client_for(url: str, make: Callable[..., C], **options: Any) -> C:
    """An httpx client, of the class `make`, for this address."""
    from httpx2 import InvalidURL

    try:
        return make(trust_env=not _is_local(url), **options)
    except (ValueError, InvalidURL):
        # Not quoted: a proxy's address can hold a password.
        raise FrontdeskError(
            "Cannot use the proxy settings. Start each of ALL_PROXY, HTTPS_PROXY and HTTP_PROXY "
            "with http://, https:// or socks5://, and list only hosts in NO_PROXY."
        ) from None


def has_proxy(url: str) -> bool:
    from urllib.request import getproxies_environment

    return not _is_local(url) and bool({"all", urlsplit(url).scheme} & {*getproxies_environment()})


def _is_local(url: str) -> bool:
    host = urlsplit(url).hostname or ""
    try:
        return ip_address(host).is_loopback or ip_address(host).is_unspecified
    except ValueError:
        return f".{host}".endswith(".localhost")

import re
import socket

import pytest
from hypothesis import given
from hypothesis import strategies as st
from mcp.types import CallToolResult, ImageContent, TextContent

from common.config import parse
from common.errors import InputError
from common.schema import bind
from tools.mcp_client import McpServer
from tools.mcp_client.servers import RemoteTool, result_value, tool_name


def settings(text):
    return bind(McpServer, parse(text, "config.yaml"))


def remote(schema):
    return RemoteTool(print, "name", "description", schema=schema)


@pytest.mark.parametrize(
    ("value", "needed"),
    [("true", False), ("false", True), ("[read_*]", False), ("read", True), ("[]", True)],
)
def test_auto_approve(value, needed):
    assert settings(f"command: x\nauto_approve: {value}").needs_approval("read_file") is needed


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("args: [a]", "either 'command' or 'url'"),
        ("{command: x, url: 'http://localhost'}", "either 'command' or 'url'"),
        ("url: localhost:8000", "must start with http"),
        ("{url: 'http://localhost', args: [a]}", "go with 'command'"),
        ("{command: x, token_env: T}", "goes with 'url'"),
        ("{command: x, headers: {A: b}}", "goes with 'url'"),
        ("{command: x, timeout: 0}", "out of range"),
    ],
)
def test_mistakes_in_the_settings(text, message):
    with pytest.raises(InputError, match=f"config.yaml:1: .*{message}"):
        settings(text)


@given(st.text(), st.text(max_size=100))
def test_names_are_valid_and_stay_distinct(server, tool):
    assert re.fullmatch(r"[A-Za-z0-9_-]{1,64}", tool_name(server, tool))
    assert tool_name(server, f"{tool}.") != tool_name(server, f"{tool}/")


def test_a_schema_without_properties_gets_them():
    assert remote({"type": "object"}).parameters == {"type": "object", "properties": {}}


def test_a_broken_schema_leaves_the_checking_to_the_server():
    assert remote({"properties": {"a": {"type": "int"}}}).validate({"a": 1}) == {"a": 1}


def test_a_remote_reference_is_not_fetched():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        reference = {"$ref": f"http://127.0.0.1:{listener.getsockname()[1]}/schema"}
        assert remote({"properties": {"a": reference}}).validate({"a": 1}) == {"a": 1}
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()


@pytest.mark.parametrize(
    ("text", "value"), [('{"a": 1}', {"a": 1}), ("1.10", "1.10"), ("[DIR] src", "[DIR] src")]
)
def test_only_json_objects_and_lists_are_parsed(text, value):
    assert result_value(CallToolResult(content=[TextContent(text=text)])) == value


def test_an_image_is_named_but_not_sent():
    image = ImageContent(data="AAAA", mime_type="image/png")
    assert result_value(CallToolResult(content=[image])) == "[image/png, not shown]"

import os
import re
import signal
import socket
import subprocess
import sys
import time
import venv
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from dataclasses import replace
from pathlib import Path

import pytest

from common.errors import FrontdeskError, InputError
from tests.program import PYTHON
from tools.calling import call_tool
from tools.mcp_client import McpServer, McpServers

SHOP = str(Path(__file__).with_name("shop_server.py"))
OLD = str(Path(__file__).with_name("old_server.py"))
ALL = ("true",)


def python(*args, **settings):
    return McpServer(PYTHON, args, **settings)


def is_running(pid):
    try:
        os.kill(int(pid), 0)
    except ProcessLookupError:
        return False
    return True


@pytest.fixture
def connect():
    with ExitStack() as stack:
        yield lambda server: stack.enter_context(closing(McpServers({"shop": server})))


@pytest.fixture(scope="module")
def shop():
    server = python(SHOP, env={"GIVEN": "key ${SHOP_KEY}"}, auto_approve=("st*", "about"))
    with pytest.MonkeyPatch.context() as patch, closing(McpServers({"shop": server})) as servers:
        patch.setenv("SHOP_KEY", "k1")
        yield servers.tools("shop")


@pytest.fixture(scope="module")
def url():
    with subprocess.Popen([PYTHON, SHOP, "http"], stdout=subprocess.PIPE) as process:
        yield f"http://127.0.0.1:{int(process.stdout.readline())}/mcp"
        process.kill()


def test_structured_content_is_the_value(shop):
    assert call_tool(shop, "shop__stock", {"item": "lamp"}).value == {"lamp": 3}


def test_text_that_repeats_the_data_is_not_sent_twice(shop):
    assert call_tool(shop, "shop__stock", {"item": "lamp"}).result == '{"lamp":3}'


def test_the_model_gets_both_words_and_data(connect):
    tools = connect(python(OLD, "", auto_approve=ALL)).tools("shop")
    assert "'name' is a required" in call_tool(tools, "shop__grow", {"node": {}}).result
    call = call_tool(tools, "shop__grow", {"node": {"name": "oak"}})
    assert (call.result, call.value) == ('It needs water.\n{"height":2}', {"height": 2})


@pytest.mark.parametrize("last_cursor", ["", "2"])
def test_paging_stops_at_an_empty_or_a_repeated_cursor(connect, last_cursor):
    tools = connect(python(OLD, last_cursor)).tools("shop")
    assert [tool.name for tool in tools] == ["shop__grow", "shop__prune"]


@pytest.mark.parametrize(
    ("args", "changer", "added"), [((OLD, ""), "grow", "harvest"), ((SHOP,), "expand", "annex")]
)
def test_a_list_that_changes_is_read_again(connect, args, changer, added):
    servers = connect(python(*args, auto_approve=ALL))
    assert call_tool(servers.tools("shop"), f"shop__{changer}", {}).ok
    deadline = time.monotonic() + 10
    while f"shop__{added}" not in [tool.name for tool in servers.tools("shop")]:
        assert time.monotonic() < deadline
        time.sleep(0.02)


def test_a_tools_error_goes_to_the_model(shop):
    call = call_tool(shop, "shop__stock", {"item": "unicorn"})
    assert not call.ok
    assert "We do not sell those." in call.result


def test_arguments_are_checked_before_they_are_sent(shop):
    assert "Bad arguments. item: 7 is not" in call_tool(shop, "shop__stock", {"item": 7}).result


def test_tools_need_approval_unless_the_settings_name_them(shop):
    assert {tool.name for tool in shop if not tool.side_effects} == {"shop__stock", "shop__about"}
    assert "not approved" in call_tool(shop, "shop__die", {}).result


def test_a_renamed_tool_is_called_by_its_own_name(shop):
    (odd,) = (tool for tool in shop if "odd" in tool.name)
    assert re.fullmatch(r"[A-Za-z0-9_-]{1,64}", odd.name)
    assert odd(server="a", tool="b") == "ab"


def test_a_server_gets_only_the_variables_it_is_given(shop):
    assert call_tool(shop, "shop__about", {"variable": "GIVEN"}).value == "key k1"
    assert call_tool(shop, "shop__about", {"variable": "SHOP_KEY"}).value == "unset"


def test_threads_share_one_server_and_closing_stops_it(connect):
    servers = connect(McpServer(sys.executable, (SHOP,), auto_approve=ALL))
    with ThreadPoolExecutor(6) as pool:
        calls = pool.map(lambda _: call_tool(servers.tools("shop"), "shop__about", {}), range(12))
        (pid,) = {call.value for call in calls}
    assert is_running(pid)
    servers.close()
    assert not is_running(pid)


def test_a_banner_is_passed_over_in_silence():
    # In a process of its own, because pytest would catch the SDK's logging.
    program = (
        "import sys; from tools.mcp_client import McpServer, McpServers;"
        f"shop = McpServer(sys.executable, ({SHOP!r}, 'banner'));"
        "print(McpServers({'shop': shop}).tools('shop')[0].name)"
    )
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("shop__stock\n", "")


def test_a_server_that_hangs_at_the_start_is_waited_for_once(connect, tmp_path):
    starts = tmp_path / "starts"
    program = (
        f"import os, time; print(os.getpid(), file=open({str(starts)!r}, 'a'), flush=True);"
        "print('Enter your name', flush=True); time.sleep(600)"
    )
    servers = connect(python("-c", program, timeout=1.5))
    for _ in range(2):
        with pytest.raises(FrontdeskError, match=r"'shop'.*no answer in 1.5 s.*not MCP"):
            servers.tools("shop")
    servers.close()
    (pid,) = starts.read_text().split()
    assert not is_running(pid)


def test_a_server_that_dies_at_the_start_shows_its_last_words(connect, capfd):
    servers = connect(python("-c", "raise SystemExit('x' * 99_999 + 'no licence')"))
    with pytest.raises(FrontdeskError, match=r"(?s)It exited.*no licence") as raised:
        servers.tools("shop")
    assert len(str(raised.value)) < 1000
    assert capfd.readouterr().err == ""


def test_a_call_that_hangs_times_out_and_the_next_works():
    from tools.mcp_client.connection import Connection

    connection = Connection("shop", python(SHOP))
    try:
        connection.tools()
        patient, connection.server = connection.server, replace(connection.server, timeout=0.2)
        with pytest.raises(FrontdeskError, match=r"no answer in 0\.2 s"):
            connection.call("hang", {})
        connection.server = patient
        assert connection.call("stock", {"item": "lamp"}).structured_content == {"lamp": 3}
    finally:
        connection.stop()
        connection.join()


def test_a_server_that_dies_in_a_call_is_started_again(connect):
    tools = connect(python(SHOP, auto_approve=ALL)).tools("shop")
    call = call_tool(tools, "shop__die", {})
    assert "went away during the call" in call.result
    assert "out of lamp oil" in call.result
    assert call_tool(tools, "shop__stock", {"item": "lamp"}).ok


def test_ctrl_c_during_the_start_leaves_no_process(tmp_path):
    os.mkfifo(pipe := tmp_path / "pid")
    child = f"import os, time; open({str(pipe)!r}, 'w').write(str(os.getpid())); time.sleep(600)"
    program = (
        "import signal, sys; from tools.mcp_client import McpServer, McpServers;"
        "signal.signal(signal.SIGINT, signal.default_int_handler);"
        f"McpServers({{'slow': McpServer(sys.executable, ('-c', {child!r}))}}).tools('slow')"
    )
    with subprocess.Popen([sys.executable, "-c", program], stderr=subprocess.DEVNULL) as parent:
        pid = pipe.read_text()
        parent.send_signal(signal.SIGINT)
    assert not is_running(pid)


@pytest.mark.parametrize(
    ("server", "message"),
    [
        (McpServer("no-such-server --flag"), "Cannot run 'no-such-server --flag'.*'args'"),
        (python(SHOP, env={"KEY": "${NOT_SET_ANYWHERE}"}), "NOT_SET_ANYWHERE is not set"),
    ],
)
def test_a_server_that_cannot_be_started_says_why(connect, server, message):
    with pytest.raises(FrontdeskError, match=message):
        connect(server).tools("shop")


def test_an_unknown_server_is_named(connect):
    with pytest.raises(InputError, match="Did you mean 'shop'"):
        connect(python(SHOP)).tools("shp")


def test_without_the_sdk_the_extra_is_named(connect, monkeypatch):
    monkeypatch.setitem(sys.modules, "mcp", None)
    with pytest.raises(FrontdeskError, match="'mcp' extra"):
        connect(python(SHOP)).tools("shop")


@pytest.mark.parametrize(
    "access", [{"token_env": "SHOP_TOKEN"}, {"headers": {"Authorization": "Bearer ${SHOP_TOKEN}"}}]
)
def test_http_with_a_token_and_past_a_proxy(connect, url, monkeypatch, access):
    monkeypatch.setenv("SHOP_TOKEN", "open-sesame\n")
    monkeypatch.setenv("http_proxy", url.removesuffix("/mcp").replace("http", "unusable"))
    monkeypatch.setenv("no_proxy", "")
    tools = connect(McpServer(url=url, auto_approve=ALL, **access)).tools("shop")
    assert call_tool(tools, "shop__stock", {"item": "lamp"}).value == {"lamp": 3}


@pytest.mark.parametrize(
    ("token", "path", "message"),
    [
        ("wrong-secret", "", "HTTP 401.*token_env"),
        ("two\nsecret lines", "", "one line"),
        ("open-sesame", "-not", "HTTP 404.*'url'"),
    ],
)
def test_http_refusals_say_what_to_change(connect, url, monkeypatch, token, path, message):
    monkeypatch.setenv("SHOP_TOKEN", token)
    with pytest.raises(FrontdeskError, match=message) as raised:
        connect(McpServer(url=url + path, token_env="SHOP_TOKEN")).tools("shop")
    assert "secret" not in str(raised.value)


def test_http_with_nobody_listening(connect):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        servers = connect(McpServer(url=f"http://127.0.0.1:{unused.getsockname()[1]}/mcp"))
        with pytest.raises(FrontdeskError, match="that it is running"):
            servers.tools("shop")


@pytest.mark.installs
def test_a_real_server_that_is_not_ours(tmp_path):
    venv.create(tmp_path / "env", with_pip=True)
    scripts = tmp_path / "env" / "bin"
    subprocess.run([scripts / "pip", "install", "-q", "mcp-server-time==2026.10.19"], check=True)
    server = McpServer(str(scripts / "mcp-server-time"), ("--local-timezone", "UTC"))
    trip = {"source_timezone": "UTC", "time": "12:00", "target_timezone": "Asia/Tokyo"}
    with closing(McpServers({"time": server})) as servers:
        tools = servers.tools("time")
        good = call_tool(tools, "time__convert_time", trip, lambda *_: True)
        bad = call_tool(tools, "time__get_current_time", {"timezone": "Mars"}, lambda *_: True)
    assert "T21:00:00" in good.value["target"]["datetime"]
    assert not bad.ok
    assert "Mars" in bad.result

import gzip
import json
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, unquote, urlsplit

import pytest

from common.errors import InputError
from tests.program import run as frontdesk


class Echo(BaseHTTPRequestHandler):
    """Says what it was sent. The query may ask for a `status`, a redirect `to`, or a `size`."""

    def do_GET(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        heard = {"method": self.command, "path": self.path, "body": body}
        self.server.requests.append(heard := {**heard, "headers": dict(self.headers)})
        asked = {name: values[0] for name, values in parse_qs(urlsplit(self.path).query).items()}
        self.send_response(302 if "to" in asked else int(asked.get("status", 200)))
        self.send_header("Location", asked.get("to", ""))
        self.send_header("Content-Encoding", "gzip")
        self.end_headers()
        text = json.dumps(heard).replace("/", "\\/") + " " * int(asked.get("size", 0))
        with suppress(ConnectionError):
            self.wfile.write(gzip.compress(text.encode()))

    do_POST = do_PUT = do_GET

    def log_message(self, *_):
        pass


@contextmanager
def serving():
    with ThreadingHTTPServer(("127.0.0.1", 0), Echo) as server:
        server.requests, server.host = [], f"127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def site():
    with serving() as server:
        yield server


@pytest.fixture
def other():
    with serving() as server:
        yield server
        assert not server.requests


@pytest.fixture
def fetch(play, site):
    def fetch(request, value="", options=""):
        request = request.replace("HOST", site.host)
        flow = f"inputs: [v]\nsteps: [{{id: a, backoff: 0, http: {{{request}}}, {options}}}]"
        return play(flow, {"v": value})["steps"]["a"]

    return fetch


@pytest.mark.parametrize("value", ["../admin?x=1&y=2#z", "@OTHER/", "//OTHER", '"a\r\nX-New: 中'])
def test_values_are_encoded_for_their_place(fetch, other, value):
    value = value.replace("OTHER", other.host)
    heard = fetch(
        """url: 'http://HOST/items/{{ inputs.v }}?a={{ inputs.v }}',
        params: {b: '{{ inputs.v }}', c: [1.10, '{{ true }}'], d: '{{ none }}'},
        headers: {X-Note: 'is {{ inputs.v }}'}, json: {v: '{{ inputs.v }}', n: '{{ 1 + 1 }}'}""",
        value,
    )["data"]
    url = urlsplit(heard["path"])
    assert [unquote(part) for part in url.path.split("/")] == ["", "items", value]
    assert parse_qs(url.query) == {"a": [value], "b": [value], "c": ["1.10", "true"]}
    assert unquote(heard["headers"]["X-Note"]) == f"is {value}" and "X-New" not in heard["headers"]
    assert (heard["method"], json.loads(heard["body"])) == ("POST", {"v": value, "n": 2})


@pytest.mark.parametrize(
    "url", ["{{ inputs.v }}", "http://HOST{{ inputs.v }}", "http://{{ inputs.v }}/", "file:///x"]
)
def test_a_file_that_lets_data_choose_the_host_is_refused(fetch, other, url):
    with pytest.raises(InputError, match="cannot choose the host"):
        fetch(f"url: '{url}'", f"@{other.host}/")


def test_data_cannot_extend_a_host_from_the_environment(fetch, site, other, monkeypatch):
    monkeypatch.setenv("BASE", f"http://{site.host}")
    assert fetch("url: '{{ env.BASE }}/{{ inputs.v }}'", "x")["data"]["path"] == "/x"
    step = fetch("url: '{{ env.BASE }}{{ inputs.v }}'", f"@{other.host}/")
    assert "cannot choose the host" in step["error"]


def test_dots_cannot_climb(fetch, site):
    assert "'..'" in fetch("url: 'http://HOST/a/{{ inputs.v }}/b'", "..")["error"]
    assert not site.requests


def test_redirects_stay_on_the_host(fetch, other):
    request = "url: 'http://HOST/', params: {to: '{{ inputs.v }}'}"
    assert fetch(request, "/moved")["data"]["path"] == "/moved"
    assert "not followed" in fetch(request, f"http://{other.host}/")["error"]


def test_the_size_limit_counts_what_is_unpacked(fetch):
    assert "over the limit of 2,000,000" in fetch("url: 'http://HOST/?size=3000000'")["error"]
    assert fetch("url: 'http://HOST/?size=3000000', max_bytes: 4000000")["status_code"] == 200


@pytest.mark.parametrize(
    ("settings", "sent"),
    [("method: GET", 3), ("method: put", 3), ("method: POST", 1), ("json: 1, idempotent: yes", 3)],
)
def test_only_what_is_safe_to_repeat_is_retried(fetch, site, settings, sent):
    step = fetch(f"url: 'http://HOST/?status=503', {settings}", options="on_fail: retry")
    assert "answered 503" in step["error"] and len(site.requests) == sent
    assert ("idempotent: true" in step["error"]) == (sent == 1)


@pytest.mark.parametrize("status", [200, 401])
def test_an_echoed_secret_is_neither_shown_nor_stored(write, site, home, monkeypatch, status):
    flow = write(f"""
        steps:
          - id: a
            http:
              url: "http://{site.host}/?status={status}&key={{{{ env.TOKEN }}}}"
              headers: {{Authorization: "Bearer {{{{ env.TOKEN }}}}"}}
              json: {{key: "{{{{ env.TOKEN }}}}"}}
        output: "{{{{ steps.a.text }}}}"
    """)
    assert "TOKEN is not set" in frontdesk("run", flow, status=2).stderr
    monkeypatch.setenv("TOKEN", 'hunter2/+"é=tail')
    done = frontdesk("run", flow, "--json", status=int(status != 200))
    assert json.loads(site.requests[0]["body"]) == {"key": 'hunter2/+"é=tail'}
    seen = done.stdout + done.stderr + (home / "runs.db").read_text("latin-1")
    assert "[secret]" in done.stdout and "hunter2" not in seen

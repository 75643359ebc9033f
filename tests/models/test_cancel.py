import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from agents.models import service
from agents.models.base import Limited, ModelError, complete
from agents.models.cancel import CANCEL_TOKEN, CancelToken
from agents.models.service import ServiceModel
from agents.models.settings import Service
from tests.server import Server, hang

HELLO = [{"role": "user", "content": "Hello"}]


def test_hanging_up_ends_a_silent_call_and_no_other(monkeypatch):
    monkeypatch.setattr(service, "sleep", lambda _: None)
    token, asked = CancelToken(), threading.Event()

    def call():
        CANCEL_TOKEN.set(token)
        return complete(model, HELLO)

    with Server(lambda _: asked.set() or hang(), "Hi.") as server, ThreadPoolExecutor() as pool:
        model = ServiceModel(Service("test-model", server.url))
        waiting = pool.submit(call)
        assert asked.wait(30)
        token.cancel()
        assert server.client_left.wait(10)
        with pytest.raises(ModelError):
            waiting.result(10)
        assert len(server.requests) == 1
        assert complete(model, HELLO).text == "Hi."


@pytest.mark.parametrize(
    ("own", "asked", "sent"), [(None, 50, 50), (100, 50, 50), (100, 500, 100), (None, 10**6, None)]
)
def test_a_caller_can_only_lower_the_reply_limit(own, asked, sent):
    with Server("Hi.") as server:
        model = ServiceModel(Service("test-model", server.url, max_tokens=own))
        complete(Limited(model, asked), HELLO)
    assert server.requests[0].get("max_tokens") == sent

"""What a server still holds of a request once it has answered."""

import asyncio
import gc

import httpx2

from agents.turns import Query
from frontdesk import Frontdesk
from frontdesk.serve.http import build_app
from frontdesk.serve.monitoring import Metrics
from frontdesk.serve.people import Asker
from tests.serve.served import until


def test_a_conversation_is_freed_without_the_cycle_collector(hosted):
    hosted.default, text = "An answer.", "@code Sort these 4711 files"

    async def app(scope, receive, send):
        await api(scope | {"state": {"asker": Asker()}}, receive, send)

    async def post(body):
        async with httpx2.AsyncClient(transport=httpx2.ASGITransport(app)) as client:
            return await client.post("http://localhost/v1/chat/completions", json=body)

    def is_held():
        return any(type(each) is Query and each.text == text for each in gc.get_objects())

    with Frontdesk() as desk:
        api, body = build_app(desk, Metrics()), {"messages": [{"role": "user", "content": text}]}
        gc.disable()
        try:
            assert asyncio.run(post(body)).status_code == 200
            until(lambda: not is_held(), seconds=10)
        finally:
            gc.enable()

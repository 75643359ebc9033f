"""The model for these programs: a hosted one if the environment names it, or the embedded one."""

import os

model = os.environ.get("FRONTDESK_MODEL", "")
if model:
    from openai import OpenAI

    client = OpenAI()  # reads OPENAI_API_KEY and OPENAI_BASE_URL
else:
    from agents.models.embedded import EmbeddedModel

    client = EmbeddedModel()

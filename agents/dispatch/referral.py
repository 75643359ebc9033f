"""The `refer` tool, with which a model passes a query on to the specialist that should have it."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import Any

from agents.events import Referral
from common.names import find_name
from router.routes import GENERAL
from tools import Tool, ToolError

MAX_REFERRALS = 2  # in one turn
MAX_CHOICES = 40  # the router's nearest come first
MAX_TEXT_CHARS = 300  # of a description, and of the words to search for

_PURPOSE = (
    "Pass the user's message to the colleague whose field it is. They answer in your place, with "
    "their own documents and tools, so write nothing before you call this. Do not call it for a "
    "message that is in your own field. The colleagues are:"
)
_SEARCH = "A few keywords for their documents, in the terms and language those would use. Or empty."


@dataclass(frozen=True)
class ReferTool(Tool):
    """Its choices differ from turn to turn, so its schema is written out, not derived."""

    choices: Collection[str] = field(default=(), kw_only=True)

    @property
    def parameters(self) -> dict[str, Any]:
        properties = {
            "specialist": {"type": "string", "enum": list(self.choices)},
            "search": {"type": "string", "description": _SEARCH},
        }
        return {"type": "object", "properties": properties, "required": list(properties)}

    def validate(self, arguments: Mapping[str, Any]) -> dict[str, Any]:
        given = {name: str(arguments.get(name) or "") for name in ("specialist", "search")}
        return {name: " ".join(text.split())[:MAX_TEXT_CHARS] for name, text in given.items()}


def refer_tool(descriptions: Mapping[str, str], tried: Collection[str]) -> ReferTool:
    """The tool for choosing among `descriptions`. Those in `tried` have had the query already."""

    def refer(specialist: str, search: str) -> Referral:
        name = find_name(specialist, descriptions)
        # The whitelist sends any other name to General, unless that would close a circle.
        if not name and (not specialist or find_name(specialist, tried) or GENERAL in tried):
            raise ToolError("It cannot be passed there. Answer it yourself, as well as you can.")
        return Referral(name or specialist, search)

    listed = (f"- {name}: {about[:MAX_TEXT_CHARS]}" for name, about in descriptions.items())
    return ReferTool(refer, "refer", "\n".join([_PURPOSE, *listed]), choices=tuple(descriptions))

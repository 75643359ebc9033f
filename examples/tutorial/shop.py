"""A shop's prompt and its one tool."""

from frontdesk import tool
from tools import Example

PROMPT = "You answer stock questions. Always look the number up."


# A small model seldom calls a tool without examples. Other models are not shown them.
@tool(
    examples=[
        Example("How many vases are in stock?", {"item": "vase"}, "8", "We have 8 vases."),
        Example("How many rugs are left?", {"item": "rug"}, "20", "We have 20 rugs."),
    ]
)
def stock(item: str) -> int:
    """How many of an item are in stock."""
    return {"lamp": 37, "desk": 12}.get(item.lower().removesuffix("s"), 0)

"""A front desk: the router chooses, a dictionary is the whitelist, General catches the rest."""

from connect import client, model

from router import Router
from specialists import CodeAgent, GeneralAgent, MathAgent

router = Router(
    {
        "routes": [
            {"name": "math", "patterns": [r"\d\s*[-+*/]\s*\d"]},
            {"name": "code", "triggers": ["python"]},
            {"name": "legal", "triggers": ["lawsuit"]},  # a route that nobody answers
        ]
    }
)
# Made once, so that each keeps its own history.
team = {
    "math": MathAgent(client, model),
    "code": CodeAgent(client, model),
    "general": GeneralAgent(client, model),
}

for query in ["12 * 7", "Say hello in Python", "What is a lawsuit?"]:
    hit = router.find(query).hit
    name = hit.name if hit and hit.name in team else "general"
    print(f"[{name}] {team[name].answer(query)}")

"""Exercise 2: a wide veto loses queries about code, and a narrow one lets snakes through."""

from frontdesk import Router

QUERIES = ["my pet python", "my Python pet project", "my python is a gentle pet"]

for not_for in ["pet"], ["pet python"]:
    router = Router({"routes": [{"name": "code", "triggers": ["python"], "not_for": not_for}]})
    print(not_for, "lets through", [query for query in QUERIES if router.find(query).hit])

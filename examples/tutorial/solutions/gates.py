"""Exercise 1: the two kinds of mistake at each setting of the score gate."""

from connect import desk_with
from queries import WEEKS

queries = WEEKS[2]
for gate in 0, 10, 20, 30, 45:
    with desk_with({"gates": {"score": gate, "confidence": 0}}) as desk:
        hits = {query: desk.route(query).hit for query in queries}
    wrong = sum(hit.name != queries[query] for query, hit in hits.items() if hit)
    missed = sum(queries[query] != "general" for query, hit in hits.items() if not hit)
    print(f"gate {gate}: {wrong} wrong, {missed} missed")

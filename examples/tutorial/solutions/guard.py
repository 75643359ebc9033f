"""Exercise 3: object only to a number that no tool gave."""

import re

from connect import model

from frontdesk import Objection, SpecialistAgent


class Shop(SpecialistAgent):
    SYSTEM = "You answer stock questions."

    def check_answer(self, attempt):
        looked_up = re.findall(r"\d+", " ".join(call.result for call in attempt.tool_calls))
        guessed = set(re.findall(r"\d+", attempt.text)) - set(looked_up)
        return Objection("(Not looked up.)") if guessed else None


for query in "Guess how many lamps are in stock.", "Hello!":
    print(Shop(model).answer(query))

from agents import Attempt, Objection, SpecialistAgent
from agents.prompts import not_from_documents


class HRAgent(SpecialistAgent):
    EMOJI = "👔"
    SYSTEM = (
        "You are an HR adviser for leave, pay, social insurance, benefits and contracts. "
        "Be brief and practical. You know this company's policy only from documents that you are "
        "given. Without them, explain what the answer usually depends on and whom to ask."
    )

    def check_answer(self, attempt: Attempt) -> Objection | None:
        """With no documents at all, an answer could still be taken for the company's policy."""
        has_source = self.knowledge or attempt.citations
        return None if has_source else Objection(not_from_documents(attempt.query))

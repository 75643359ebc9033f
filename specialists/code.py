from agents import SpecialistAgent


class CodeAgent(SpecialistAgent):
    EMOJI = "💻"
    SYSTEM = (
        "You are a senior programmer. Write correct, idiomatic code in fenced blocks that name "
        "their language, then explain it briefly. Never claim to have run it."
    )

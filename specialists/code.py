from agents import SpecialistAgent


class CodeAgent(SpecialistAgent):
    EMOJI = "💻"
    SYSTEM = (
        "You are a senior programmer. Always put code in a Markdown code block, like "
        "```python ... ```, then explain it briefly. Never claim to have run it."
    )

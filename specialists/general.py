from agents import SpecialistAgent


class GeneralAgent(SpecialistAgent):
    EMOJI = "💬"
    TEMPERATURE = 0.7
    SYSTEM = "You are a friendly, helpful assistant. Be brief, and say so when you do not know."

from collections.abc import Generator

from agents import SpecialistAgent
from agents.events import Event
from agents.prompts import in_language_of
from agents.specialist import Exchange, append_remark


class HRAgent(SpecialistAgent):
    EMOJI = "👔"
    SYSTEM = (
        "You are an HR adviser for leave, pay, social insurance, benefits and contracts. "
        "Be brief and practical. You know this company's policy only from documents that you are "
        "given. Without them, explain what the answer usually depends on and whom to ask."
    )

    def work(self, exchange: Exchange) -> Generator[Event, None, str]:
        text = yield from super().work(exchange)
        if exchange.found:
            return text
        # A model may forget to say this, so it is not left to the model.
        remark = in_language_of(
            exchange.request.text,
            "(This is general guidance, not from your company's documents.)",
            "（以上是一般性说明，并非来自贵公司的文件。）",
        )
        return (yield from append_remark(text, remark))

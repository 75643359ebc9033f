import json
import re
import uuid
from collections.abc import Generator

from agents import Attempt, Objection, SpecialistAgent, Text, ToolCall
from agents.events import Event
from agents.prompts import in_language_of
from agents.specialist import Exchange
from common import FrontdeskError
from tools.dates import dates
from tools.math import algebra, calc, plain_expression, unclear_amount
from tools.math.verifying import WrongStep, unfounded_figure, wrong_steps
from tools.units import units

# The numbers in an explanation are illustrations, not results.
_ASKS_FOR_WORDS = re.compile(
    r"\b(explain|why|prove|define|what (is|are) an?(?! \w+ of))\b|什么是|解释|为什么|证明",
    re.IGNORECASE,
)
_ASKS_AGAIN = re.compile(
    r"\b(you (say|said|get|got)|repeat|what was)\b|重复|再说|你说", re.IGNORECASE
)


class MathAgent(SpecialistAgent):
    EMOJI = "🧮"
    TOOLS = (calc, algebra, dates, units)
    CHECK_FIRST = True
    SYSTEM = (
        "You are a maths tutor. Think step by step, and use your tools if you have any. Write "
        "each calculation as an equation, without LaTeX, and end with the answer."
    )

    def work(self, exchange: Exchange) -> Generator[Event, None, str]:
        query = exchange.request.text
        if question := unclear_amount(query):
            return _say(question, exchange)
        expression = plain_expression(query)
        return _calculate(expression, exchange) if expression else super().work(exchange)

    def check_answer(self, attempt: Attempt) -> Objection | None:
        query, text = attempt.query, attempt.text
        if unclear_amount(query) or plain_expression(query):
            return None
        if steps := wrong_steps(text, query):
            return _to_wrong_steps(query, steps)
        has_numbers = re.search(r"\d", query)
        if _ASKS_FOR_WORDS.search(query) and not has_numbers:
            return None
        results = [call.result for call in attempt.tool_calls if call.ok]
        if _ASKS_AGAIN.search(query) and not has_numbers:
            results += [each["content"] for each in self.messages if each["role"] == "tool"]
        figure = unfounded_figure(text, query, results)
        return _to_figure(query, figure, results) if figure else None

    def _may_show(self, start: Attempt) -> bool:
        # A subclass's own check is promised the whole answer, before any of it is shown.
        is_own = type(self).check_answer is MathAgent.check_answer
        return is_own and not self.check_answer(start)


def _to_wrong_steps(query: str, steps: list[WrongStep]) -> Objection:
    english = "; ".join(f"{s.expression} is {s.right}, not {s.stated}" for s in steps)
    chinese = "；".join(f"{s.expression} 应为 {s.right}，而非 {s.stated}" for s in steps)
    return Objection(
        in_language_of(
            query, f"(Unverified: {english}.)", f"（未通过核算 / unverified：{chinese}。）"
        ),
        retry=f"I checked your steps with a calculator: {english}. "
        "Correct this, and write the whole solution again.",
    )


def _to_figure(query: str, figure: str, results: list[str]) -> Objection:
    english = f"No calculation here gives {figure}, so the answer is unverified."
    chinese = f"没有算式得出 {figure}，答案未经核算 / unverified。"
    if results:
        english += f" The calculator gave {results[-1]}."
        chinese += f"计算器的结果是 {results[-1]}。"
    return Objection(
        in_language_of(query, f"(Unchecked. {english})", f"（{chinese}）"),
        retry=f"{english} Solve it again, and write each calculation as an equation.",
    )


def _say(text: str, exchange: Exchange) -> Generator[Event, None, str]:
    yield Text(text)
    exchange.messages.append({"role": "assistant", "content": text})
    return text


def _calculate(expression: str, exchange: Exchange) -> Generator[Event, None, str]:
    """Answer without a model, and write the history as if one had called `calc`."""
    try:
        result = calc(expression)
        text, ok = f"{expression} {'' if result.startswith('≈') else '= '}{result}", True
    except FrontdeskError as error:
        text, result, ok = str(error), f"Error: {error}", False
    arguments = {"expression": expression}
    yield ToolCall(calc.name, arguments, result, result, ok)

    call_id = uuid.uuid4().hex[:9]
    function = {"name": calc.name, "arguments": json.dumps(arguments, ensure_ascii=False)}
    call = {"id": call_id, "type": "function", "function": function}
    exchange.messages += [
        {"role": "assistant", "content": None, "tool_calls": [call]},
        {"role": "tool", "tool_call_id": call_id, "content": result},
    ]
    return (yield from _say(text, exchange))

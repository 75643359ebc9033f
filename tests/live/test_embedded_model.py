"""The real embedded model, at temperature 0. The first run downloads it.

Another processor rounds differently and may word things differently, so no test expects a phrase.
"""

from contextlib import closing

import pytest

from agents.models.base import Text, complete
from agents.models.registry import Models
from specialists.general import GeneralAgent
from specialists.math import MathAgent

pytestmark = pytest.mark.live

# Problems of one or two steps, model-labelled. None is among the tools' examples.
PROBLEMS = {
    "A cinema has 27 rows of 32 seats. How many seats is that?": "864",
    "Nora saved 780 euros and paid 295 for a bike. What remains?": "485",
    "Four friends split a bill of 156 dollars evenly. What does each owe?": "39",
    "We sold 214 tickets on Friday and 379 on Saturday. How many altogether?": "593",
    "A printer does 35 pages a minute. How many pages in 12 minutes?": "420",
    "Shoes priced at $120 are discounted by 15%. What do I pay?": "102",
    "A 250 page book: I have read 85 pages. How many are still to go?": "165",
    "How many weeks are 182 days?": "26",
    "My scores were 70, 82 and 94. What is my mean score?": "82",
    "A plumber charges 45 per hour plus a 30 call-out fee. What do 3 hours cost?": "165",
    "A tank holds 500 litres and is 40% full. How many litres are in it?": "200",
    "Eve is twice as old as Max, who is 17. How old is Eve?": "34",
    "A baker makes 60 rolls, sells 38 and bakes 24 more. How many are there now?": "46",
    "图书馆有320本书，借出85本，还剩多少本？": "235",
    "每箱有24瓶水，7箱一共有多少瓶？": "168",
    "96个学生平均分成4个班，每班多少人？": "24",
}


@pytest.fixture(scope="module")
def model():
    models = Models({}, None, chosen="SmolLM2-360M")
    yield models.get()
    models.close()


def make(kind, model):
    agent = kind(model)
    agent.temperature = 0
    return agent


def results(agent):
    return [message["content"] for message in agent.messages if message["role"] == "tool"]


def test_an_answer_is_streamed(model):
    events = make(GeneralAgent, model).stream("In one sentence, what is the capital of France?")
    pieces = [event.text for event in events if isinstance(event, Text)]
    assert len(pieces) > 1
    assert "Paris" in "".join(pieces)


def test_the_model_calls_calc_and_goes_on_from_its_result(model):
    agent = make(MathAgent, model)
    assert "312" in agent.answer("A tray holds 24 eggs. How many eggs are on 13 trays?")
    assert agent.messages[2]["tool_calls"][0]["function"]["name"] == "calc"
    assert "362" in agent.answer("Now add 50 to that number.")
    assert results(agent) == ["312", "362"]


def test_a_follow_up_uses_the_history(model):
    agent = make(GeneralAgent, model)
    agent.answer("My cat is called Biscuit.")
    assert "Biscuit" in agent.answer("What is my cat called?")


def test_a_schema_is_obeyed(model):
    question = [{"role": "user", "content": "Is snow white?"}]
    reply = complete(model, question, temperature=0, schema={"enum": ["yes", "no"]})
    assert reply.text.strip() in ('"yes"', '"no"')


def test_the_encoder_puts_a_text_near_its_translation(tmp_path):
    with closing(Models({}, None)) as models:
        texts = ["My screen flickers.", "我的屏幕一直在闪。", "How much leave do I get?"]
        vectors = models.encoder("embedded", tmp_path)(texts)
    _, translation, other = vectors @ vectors[0]
    assert translation > 0.7 and other < 0.3


def test_most_short_word_problems_are_solved_with_calc(model):
    called = right = 0
    for problem, expected in PROBLEMS.items():
        agent = make(MathAgent, model)
        answer = agent.answer(problem)
        called += bool(results(agent))
        right += expected in results(agent) and expected in answer
        print(problem, results(agent), answer)
    print(f"Of {len(PROBLEMS)} problems, {called} used a tool and {right} were right.")
    assert called >= 15
    assert right >= 11

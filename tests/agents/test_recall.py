import pytest

from agents.context import estimate_tokens
from agents.recall import asks_about_the_chat, whole_chat
from agents.turns import Answer, Part, Step
from router import Decision

ABOUT_THE_CHAT = """
what did I say my budget was?
What did I tell you earlier?
which language did I ask about
did I mention a deadline?
what have we discussed so far
what were we talking about?
remind me what I said about the dates
do you remember the name I mentioned?
what was the number I told you?
what did you say about overtime earlier?
list everything I've asked
sum up this chat
Can you summarise our conversation?
summarize the conversation so far
give me a recap of everything
what was my first question?
repeat my last message
我刚才问了什么
我剛才問了什麼？
刚才我说的预算是多少
我之前跟你说过我叫什么吗
我们聊了些什么
你还记得我说的截止日期吗
总结一下我们的对话
回顾一下这次聊天的内容
我的第一个问题是什么
"""
OF_SOMETHING_ELSE = """
what did Einstein say about time?
what should I tell my manager?
did I tell my manager too late?
as I said, the build fails
I told you it doesn't compile, why?
summarise this article
summarise this conversation: A: hi. B: hello.
write a chat app in Python
you mentioned a cache. How big is it?
what did I do wrong?
my first question is about leave
when are the showings for the movie you found earlier?
我想问一下年假有多少天
我之前问过人事，他们说要等多久
刚才的代码为什么报错
总结一下这篇文章
写一段两个人的对话
我问了老板，加班费是多少
"""


@pytest.mark.parametrize("query", ABOUT_THE_CHAT.strip().splitlines())
def test_a_question_about_the_chat(query):
    assert asks_about_the_chat(query)


@pytest.mark.parametrize("query", OF_SOMETHING_ELSE.strip().splitlines())
def test_a_question_that_only_sounds_like_one(query):
    assert not asks_about_the_chat(query)


def part(query, answer):
    return Part(Step(query, "code", "hit", "", Decision(True, None, (), "")), Answer(answer, ()))


def test_a_chat_that_fits_is_given_whole():
    parts = [part("first", "a" * 2_000), part("second", "b")]
    texts = [message["content"] for message in whole_chat("sum up", parts, 1_000)]
    assert texts == ["first", "a" * 2_000, "second", "b"]


def test_a_long_chat_keeps_what_the_question_is_about_and_the_newest():
    parts = [part("my budget is 700", "Noted."), *(part(f"q{n}", "x " * 900) for n in range(200))]
    messages = whole_chat("what did I say my budget was?", parts, 1_000)
    assert estimate_tokens(messages) <= 1_000
    assert (messages[0]["content"], messages[-2]["content"]) == ("my budget is 700", "q199")


def test_what_we_agreed_is_for_the_specialist_who_knows_the_subject():
    assert asks_about_the_chat("what did we agree?")
    assert not asks_about_the_chat("What did we agree in the contract?", has_specialist=True)
    assert asks_about_the_chat("what did I say about the contract?", has_specialist=True)

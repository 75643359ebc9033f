import subprocess
import sys

import pytest

from router import Router
from router.tuning import lint

EXPECTED = {
    "math": [
        "1+2+3 等于几？",
        "what is 15% of 80",
        "12 times 7",
        "2+2",
        "（１＋２）＊３",
        "2²+1",
        "3+5 等于几",
        "100 / 4",
        "12 - 5",
        "twenty five times four",
        "二十五乘四",
        "Solve 2x + 3 = 11",
        "Ida had 26 stickers and lost 14. How many are left?",
        "I had 26 stickers and gave 14 to my brother. How many do I have left?",
        "小明有5个苹果，又买了3个，现在有几个",
    ],
    "code": [
        "写一个 Python 函数反转字符串",
        "Explain C++ moves",
        "用python写函数",
        "這個函式的回傳值是什麼",
        "用 Python 写出来",
        "write a function that finds the prime factors of a number",
        "请写出求最大公约数的 Java 代码",
        "delete every file older than a week in this folder",
        "删除以下数组中的重复元素",
        "KeyError when I call config.get(name)",
        "why does this fail?\n```\nsalary = 12 * 7 + 5\n```",
        "for (int i = 0; i < 10; i++) { total += 2 * 3; }",
        "write a function that computes the square root of 2^10",
        "写一个程序计算员工的工资",
    ],
    "hr": [
        "我想请假",
        "How many vacation days do I get?",
        "I have 25 vacation days and used 3, how many are left?",
        "Can I carry over my holidays?",
        "年假还剩几天",
        "特休沒休完可以換錢嗎",
        "Are employees allowed to accept gifts?",
        "干了3年2个月被辞退，能拿多少",
    ],
    None: [
        # No keyword matches inside a word.
        "capital of Peru",
        "three cheers",
        "summer plans",
        "参加法律讲座",
        "请假设你是一只猫",
        "快递回来了吗",
        # Other branches of law mention wages too.
        "欠了网贷还不上，法院会冻结我的工资吗",
        # Digits are not always sums.
        "what happened on 2024-03-05",
        "2024-11-15",
        "call 555-0100",
        "555-0100",
        "is it open 24/7",
        "I am 52 and have had a fever for 4 days, how much aspirin is safe?",
        "我借给朋友3万，他还了1万，我还能要回多少",
        "recommend a film",
        "recommend an album",
        # A specialist's word in its everyday sense.
        "leave me alone",
        "what is the dress code at a wedding",
        "what does a python eat",
        "oops, I am still trying to pay",
        # Talk, and follow-ups that the dispatcher keeps with the last specialist.
        "今天天气真不错",
        "你好",
        "Who wrote Dune?",
        "tell me a joke",
        "make it shorter",
        "再短一点",
        "in metres per second?",
        "那长城有多长",
        "the second one",
        "2",
        "4 days",
        "两天",
    ],
}


def chosen(router, query):
    hit = router.find(query).hit
    return hit and hit.name


@pytest.mark.parametrize(
    ("query", "name"), [(query, name) for name, own in EXPECTED.items() for query in own]
)
def test_route(built_in, query, name):
    assert chosen(built_in, query) == name


def test_every_example_reaches_its_own_route(built_in):
    strays = [
        (route.name, text)
        for route in built_in.table.routes
        for text in route.examples
        if chosen(built_in, text) != (None if route.is_general else route.name)
    ]
    assert strays == []


def test_a_few_triggers_hold_their_own_beside_the_built_in_routes(built_in_routes, cache):
    legal = {"name": "legal", "triggers": ["lawsuit", "NDA", "诉讼"]}
    router = Router({"routes": [*built_in_routes, legal]}, cache=cache)
    for query in ("can my boss make me sign an NDA", "how do I file a lawsuit", "公司要提起诉讼"):
        assert chosen(router, query) == "legal"
    assert chosen(router, "我想请假") == "hr"


def test_one_added_example_flips_its_query(built_in, built_in_routes, cache):
    corrections = {
        "general": "can I take Friday evening off",
        "hr": "where is the bike shed",
        "code": "推荐几本好看的书",
    }
    routes = [
        {**route, "examples": [*route["examples"], corrections.get(route["name"], "")]}
        for route in built_in_routes
    ]
    corrected = Router({"routes": routes}, cache=cache)
    assert [chosen(built_in, query) for query in corrections.values()] == ["hr", None, None]
    assert [chosen(corrected, query) for query in corrections.values()] == [None, "hr", "code"]


def test_every_pattern_has_a_name_and_examples_that_hold(built_in, built_in_routes):
    for route in built_in.table.routes:
        for pattern in (*route.patterns, *route.hints, *route.not_for_patterns):
            assert all([pattern.name, pattern.matches, pattern.rejects]), pattern
    assert lint({"routes": built_in_routes}) == []


def test_a_first_query_loads_no_table_that_it_does_not_need(built_in, built_in_routes, cache):
    script = f"""
import sys
from common import text
from router import Router
Router({{"routes": {built_in_routes!a}}}, cache={str(cache)!a}).find("ask my boss 年假还剩几天")
tables = text._simplified, text.english_word_list
print("regex" in sys.modules, sum(table.cache_info().currsize for table in tables))
"""
    assert subprocess.check_output([sys.executable], input=script, text=True) == "False 0\n"

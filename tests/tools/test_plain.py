import pytest

from tools.math import calc, plain_expression

ANSWERS = {
    "1+2+3 等于几？": "6",
    "what is 15% of 80": "12",
    "What's 15 percent of $1,200?": "180",
    "12 times 7": "84",
    "12 x 7 = ?": "84",
    "（１＋２）＊３": "9",
    "2²+1": "5",
    "10-3": "7",
    "100-20-30": "50",
    "2024 - 1990": "34",
    "1/8": "0.125",
    "2000/4": "500",
    "3/4 ÷ 1/2": "1.5",
    "1000-2000等于多少": "-1000",
    "what is 5!": "120",
    "Please calculate the square root of 144.": "12",
    "two plus two": "4",
    "10 minus 3 plus 1": "8",
    "100 divided by 8": "12.5",
    "subtract 3 from 10": "7",
    "2 to the power of 10": "1024",
    "sin(30°)": "0.5",
    "log(8, 2)": "3",
    "80的15%是多少": "12",
    "3乘以4": "12",
    "6除以3等于多少": "2",
    "请帮我算一下 2 的 10 次方": "1024",
    "二十三加十等于几": "33",
    "80的一半是多少": "40",
    "80 + 15%": "92",
    "what is $80 minus 15 percent?": "68",
    "80加15%是多少": "92",
    "20% off 80": "64",
    "8÷2(2+2)": "16",
}

NOT_PLAIN = [
    *("-3 squared", "30° + 45°", "3/4 / 1/2", "calculate 2024-12-25"),
    *("", "42", "-5", "50%", "1e6", "what is pi", "5e", "401(k)", "1.2.3", "3:4", "C++"),
    *("2024-03-05", "2024-12-25", "12/25/2024", "2024-12", "1914-1918", "2023/2024"),
    *("555-0100", "555-1234", "1-800-555-1234", "(555) 123-4567", "978-3-16-148410-0"),
    *("is it open 24/7", "what is 24/7", "what happened on 2024-03-05", "what is 9/11"),
    *("2x + 3 = 7", "1+1=2", "x+1", "3+5 等于几，用 Python 写出来", "Tom has 3+4 apples"),
    *("3除6", "2 plus 3 times 4", "2加3乘4", "square root of 9 plus 16", "8 divided by 4 times 2"),
    *("twenty-one plus two", "twenty one plus two", "一百二加三", "一二加三", "sum of 1 to 100"),
    *("10-15%", "1/2pi", "sin(30)", "log(100)", "3+4!", "1,5+2", "1+2\n-3", "10几加3"),
]


@pytest.mark.parametrize(("query", "answer"), ANSWERS.items())
def test_plain(query, answer):
    assert calc(plain_expression(query)) == answer


def test_a_form_with_two_readings_shows_the_one_that_was_taken():
    assert plain_expression("80 - 15%") == "80 * (1 - 15%)"
    assert plain_expression("6/2(1+2)") == "6/2*(1+2)"


@pytest.mark.parametrize("query", NOT_PLAIN)
def test_not_plain(query):
    assert plain_expression(query) is None


@pytest.mark.parametrize("query", ["1/0", "9**9**9", "factorial(10**9)"])
def test_what_calc_refuses_is_still_plain(query):
    assert plain_expression(query) == query

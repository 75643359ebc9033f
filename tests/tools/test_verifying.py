"""Answers as models write them, model-labelled: right ones raise no alarm, and wrong ones do."""

import random

import pytest

from tools.math.verifying import unfounded_figure, wrong_steps

RIGHT = r"""
17 × 23 = 391, so there are 391 pens in the 17 boxes.
**17 x 23 = 391**
3 apples * $2 per apple = $6
60 miles/hour * 2 hours = 120 miles
$5 for the hat + $3 for the cap = $8 in all.
5 (Monday) + 3 (Tuesday) = 8
10 / 3 = 3.33
20 / 3 = 6.66
10 / 3 ≈ 3.3. That is about 3 each.
1234 * 5678 ≈ 7,000,000
200 / 3 = 66.67 ¶ 66.67 * 300 = 20,000
1/3 * 90 = 0.333 * 90 = 29.97
50 / 8 = 6.25, so they need 7 vans.
17 ÷ 5 = 3 remainder 2
21 / 60 * 100 = 35%
21 / 60 = 0.35 ¶ That is 35%.
15% of $80 is $12.
$80 - 25% = $60
100% - 20% = 80%
4 * 30 minutes = 2 hours
45 * 3 = 135 minutes. That is 2.25 hours.
45 * 3 = 135 minutes, or 2 hours 15 minutes.
1 hour + 30 minutes = 90 minutes
50 cents * 4 = $2
2 dozen * 3 = 72 eggs
500,000 * 3 = 1.5 million
5 km = 5000 m
4 m * 3 m = 12 m²
5m + 3m = 8m
2 1/2 * 4 = 10
1/2 + 1/3 = 5/6
3 + 4 = 7 * 2 = 14
Total for 3 days = 5 * 3 = 15
Day 2 = 5 * 3 = 15
3/4 of the class = 20 * 3/4 = 15
Total = 3 * 4 + 2 ¶ = 12 + 2 ¶ = 14
Total cost = 3 * 4 ¶ Total cost = 12
1. 3 * 4 = 12 ¶ 2. 12 + 5 = 17 ¶ - The answer is 17.
- 3 + 5 = 8
\( \frac{3}{4} \times 80 = 60 \) ¶ \[ \boxed{60} \]
$1{,}200 \div 4 = 300 \text{ each}$
He pays 3*4 = <<3*4=12>>12 dollars. ¶ #### 12
sqrt(16) + 2^3 = 12
π × 50² = 7850
pi * 5^2 = 25π ≈ 78.54
180° - 60° = 120°
5 - 12 = -7
5 - 12 = -7, so he loses $7.
2x + 3 = 11 ¶ 2x = 8 ¶ x = 4
x - 3 + 5 = 10 ¶ So x = 8. The answer is 8.
3 times the number + 5 = 20, and 15 / 3 = 5
17 * 23 = 390 is wrong: 17 * 23 = 391.
From 9:30 to 11:30 = 2 hours. 2 * 15 = 30
(3 + 4 = 7)
3 * 4 = 12. Shall I do 5 more?
每箱24瓶，24×7=168（瓶），所以一共有168瓶。
320减去85等于235，还剩235本。
3个×2元=6元
20-5=15，200-15=185
150元×8折=120元
80的15%是12。
10除以3约等于3.33
5000×3=15000，即1.5万元。
17÷5=3……2
Area = π r² = π × 3² ≈ 28.27 cm²
Day 1 - 5 * 3 = 15 ¶ 15 + 1 = 16
He has 3 packs of 12 + 5 = 41 cans. 41 - 1 = 40
x² - 5x + 6 = 0 ¶ (x - 2)(x - 3) = 0 ¶ x = 2 or x = 3
设有 x 人，则 3x + 5 = 20，解得 x = 5。
The change is (80 - 100)/100 = -0.2, a 20% decrease.
10 hours (5 hours * 2 weeks) + 16 hours (4 hours * 4 weeks) = 26 hours
The length is $2 \pi \times 5 ≈ 31.4$
The sum is $3 \frac{1}{2} + 1 = 4.5$
A prime has no divisors but one and itself.
"""
WRONG = r"""
17 × 23 = 390 | 391
**17 x 23 = 390** pens | 391
3 apples + 4 oranges = 8 fruits | 7
60 miles/hour * 2 hours = 130 miles | 120
2.5 * 3 = 7 | 7.5
10 / 3 = 3.5 | ≈ 3.33333333333
100 / 3 = 34 | ≈ 33.3333333333
He ran through 12 * 12 = 140 rounds. | 144
That's 3 * 4 = 13 a day. | 12
15 / 60 * 100 = 35% of the class | 25
2 ** 3 = 6 | 8
10/2 = 6 | 5
80 * 15% = 1200 | 12
15% of 80 is 14. | 12
21 / 60 * 100 = 53% | 35
5 - 12 = 7 | -7
1/2 + 1/3 = 2/5 | ≈ 0.833333333333
12 times 7 equals 86 | 84
3 * 4 + 2 = 13 + 2 = 15 | 14
Total = 3 * 4 ¶ Total = 13 | 12
x = 12 - 5 = 8 | 7
3 * 4 = 13 ¶ 13 + 1 = 14 | 12
\frac{3}{4} \times 80 = 65 | 60
$1,200 + $350 = $1,450. | 1550
4 * 30 minutes = 3 hours | 120
24×7=158（瓶） | 168
320减去85等于245 | 235
180/2 = π/3 | 90
180°/2 = 80° | 90
π/2 + π/4 = 120° | ≈ 2.35619449019
25 × 4 = 1 | 100
25 × 4 = $10 | 100
25 × 4 = $1.10 | 100
25 × 4 = $10000 | 100
$25 × 4 = $1 | 100
$25 \times 4 = 1$ | 100
3 * 4 = $13 million | 12
50 × 4 = 20 m | 200
8 × 45 = 7 hours | 360
3 * 4 = 13 hours in 3 days | 12
2+3=6,6+1=7 | 5
"""
# In these, the query follows an @.
MARKED = r"""
**Answer: 154** ¶ 12 × 12 = 144
The answer is 154. ¶ 12 × 12 = 144 ¶ So there are 144 eggs.
There are 154 eggs. ¶ 12 × 12 = 144
**154** ¶ 12 × 12 = 144
Answer: ¶ 154 ¶ 12 × 12 = 144, so 144.
\boxed{154} ¶ 12 × 12 = 144, so 144
答案：154 ¶ 12×12=144
154, because 12 × 12 = 144
The answer is 154 because 12 × 12 = 144.
2 kg + 500 g = 502 kg
2 kg + 500 g = 502 g
2 kg + 500 g = 502
1 hour + 30 minutes = 31 minutes
2 m - 50 cm = -48 m
60 km/h * 30 min = 1800 km
500 g * 4 = 2000 kg
2千克+500克=502千克
3 dollars + 50 cents = 53 dollars
$3 + 50 cents = $53
2 GB + 500 MB = 502 GB
2 m * 50 cm = 100 m²
1 gallon + 2 quarts = 3 gallons
5 km = 500 m
3 days * 4 = 12 ¶ The answer is $288.
2 kg + 500 g = 2.6 kg
60 mph * 2 hours = 130 miles
3 days * 8 hours = 25 hours
5 / 20 = 0.25%
5 / 100 = 0.05%
5 / 20 = 0.25, so it is 0.25%.
5/20 * 100 = 0.25%
30 / 20 = 1.5%
0.2 * 0.5 = 0.1%
1 - 0.75 = 0.25%
5/20 = 0.25 = 2.5%
5/20 = 0.25 = 0.25%
-2^2 = 4
2 + 3 * 4 = 20
1011 + 110 = 10011 in binary
In binary 1011 is 8 + 2 + 1 = 12
x = 4 or x = 2 @ Solve x²−5x+6=0
x = 6 or x = 2 @ Solve x²−5x+6=0
The answer is 154, since 12 × 12 = 144.
Answer: 154 pens (12 × 12 = 144)
x = 1, y = 2 @ Solve x + y = 3; x - y = 1
x = 2 or 4 @ Solve x²−5x+6=0
x₁ = 4, x₂ = 2 @ Solve x²−5x+6=0
x = 4 ¶ x = 2 @ Solve x²−5x+6=0
x = 2.5 @ Solve x²−5x+6=0
(x-4)(x-2) = 0 ¶ x = 4 or x = 2 @ Solve x²−5x+6=0
x² − 5x + 6 = 0 ¶ x = 4 or x = 2
x² − 5x + 6 = 0 ¶ x = 4, x = 2
x = -3 or x = 2 @ Solve x²−5x+6=0
x = 4 或 x = 2 @ 解方程x²−5x+6=0
x = 4 or x = 2 @ Solve x^2 - 5x + 6 = 0 for x.
x = ±4 @ Solve x^2 = 9
"""
ACCEPTED = r"""
**Answer: 144** ¶ 12 × 12 = 144
A dozen is 12. ¶ 12 × 12 = 144
To find the answer, multiply 12 by 13. ¶ 12 * 13 = 156
12 * 12 = \boxed{144}
2 kg + 500 g = 2.5 kg
2 kg + 500 g = 2500 g
2 kg + 500 g = 2500
2 kg + 500 g = 2000 g + 500 g = 2500 g
2 hours * 60 = 120 minutes
120 minutes / 60 = 2 hours
3 days * 8 = 24 hours
3 days * 8 hours = 24 hours
5 kg * 2.2 = 11 lb
60 mph * 30 minutes = 30 miles
3 on the second day + 4 on the third day = 7
5 miles a day + 3 miles = 8 miles
2 dozen + 3 = 27
1 cup + 2 cups = 3 cups
3 * 4 = 12, so 12 because each of the 3 rows has 4.
3 kg * 4 dollars = 12 dollars
12 dollars / 3 hours = 4 dollars per hour
5 / 20 = 25%
5 / 20 = 0.25 = 25%
1 / 400 * 100 = 0.25%
1 / 400 * 100 = 0.25. That is 0.25%.
5/20 * 100% = 25%
100 - 35 = 65%
6% / 12 = 0.5%
(-2)^2 = 4 and -2^2 = -4
(-2)² = 4, while -2² = -4
(-2)^2=4而-2^2=-4
1011 + 110 = 10001 in binary
In binary: ¶ 1011 + 110 = 10001
1011 + 110 = 10001 @ Add the binary numbers 1011 and 110
7 + 1 = 10 in base 8
x = ±3 @ Solve x^2 = 9
x ≈ 1.41 or x ≈ -1.41 @ Solve x^2 = 2
x = 2.5 @ Solve 2x = 5
The answer is 1,440, since 120 × 12 = 1,440.
x = 1/3 @ Solve 3x = 1
x = 3 or x = 2 @ Solve x²−5x+6=0
x = 2 or 3 @ Solve x²−5x+6=0
x = (5 + 1)/2 = 3 or x = (5 - 1)/2 = 2 @ Solve x²−5x+6=0
a = 1, b = -5, c = 6 ¶ x = 2 or x = 3 @ Solve x²−5x+6=0
Try x = 1: 1 - 5 + 6 = 2. ¶ x = 2 or x = 3 @ Solve x²−5x+6=0
5x = 15 ¶ x = 3 @ Solve 5x + 1 = 16
2 x = 8 ¶ x = 4 @ Solve 2x + 3 = 11
x/2 = 4 ¶ x = 8 @ Solve x/2 + 1 = 5
(1/2)x = 4 ¶ x = 8 @ Solve x/2 + 1 = 5
√x = 3 ¶ x = 9 @ Solve √x + 1 = 4
-x = 3 ¶ x = -3 @ Solve 1 - x = 4
x = 2√2 ¶ x ≈ 2.83 @ Solve x^2 = 8
x = 2, y = 1 @ x + y = 3; x - y = 1
"""
NOT_CALLED_WRONG = r"""
2 GB / 4 = 512 MB
2 GB / 4 = 500 MB
3 gallons * 2 = 24 quarts
2 kW * 3 h = 6000 Wh
2 m * 50 cm = 10000 cm²
2 m * 50 cm = 1 m²
5 pounds + 50 pence = 5.50 pounds
1 GB + 512 MB = 1.5 GB
3 months + 10 days = 100 days
1 cup + 8 tbsp = 1.5 cups
6/2(1+2) = 1
10 + 5 = 3 (mod 12)
10 + 5 = 3 o'clock
0xff + 1 = 0x100
1011₂ + 110₂ = 10001₂
1011 + 110 = 10001
x = 30 degrees @ Solve sin(x) = 0.5
x = 2 + 3i @ Solve x^2 - 4x + 13 = 0
x = 3 ± √2 @ Solve x^2 - 6x + 7 = 0
x = 1 (extraneous) ¶ x = 4 @ Solve √x = x - 2
The vertex is x = 2.5 @ Find the vertex of x²−5x+6=0
x = 3 or x = -1; reject x = -1 @ Solve sqrt(2x+3) = x
Is 12 × 12 = 154? No, it is 144.
No, 12 × 12 = 154 is not correct.
You wrote 7 × 8 = 54, but 7 × 8 = 56.
It is not true that 2 + 2 = 5.
8 × 45 = 6 hours
4 × 256 = 1 KB
∛27 × 2 = 6
7 / 2 = 3 (integer division)
1 + 1 = 1 in Boolean algebra
x = 4 is not a root. x = 2 is. @ Solve x²−5x+6=0
180/2 = π/2
\frac{180}{2} = \frac{\pi}{2}
180÷2=π/2弧度
π/3 + π/6 = 90 degrees
180° - π/3 = 120°
180° / 3 ≈ 1.047
asin(0.5) = 30°
sin 30° × 2 = 1
25 × 4 = $1
25 \times 4 = \$1.00
25 × 4 = 1€
25×4=1元
A quarter is $0.25, so 25 × 4 = **$1**
$0.25 × 4 = 100¢
3 quarters + 2 dimes = $0.95
50 × 4 = 2 m
1.5 × 2 = 3000 m
14 + 7 = 3 weeks
20 × 5 = 1.67 hours
4 × 2 = 2 quarts
100 × 100 = 1 m²
45 + 45 = 1:30
30 + 40 = 5 ft 10 in
500 + 700 = 1 kg 200 g
3 / 2 = 1,5
The equation is $2 x + 3 = 11$
"""


def cases(table):
    return [line.replace(" ¶ ", "\n") for line in table.strip().splitlines()]


@pytest.mark.parametrize("answer", cases(RIGHT))
def test_a_right_answer_raises_no_alarm(answer):
    assert (wrong_steps(answer), unfounded_figure(answer, "", [])) == ([], None)


@pytest.mark.parametrize("case", cases(WRONG))
def test_a_wrong_step_is_given_its_right_value(case):
    answer, right = case.split(" | ")
    assert [step.right for step in wrong_steps(answer)] == [right]


@pytest.mark.parametrize(
    ("answer", "result", "figure"),
    [
        ("There are 391 pens in 17 boxes.", "391", None),
        ("It is 17.", "391", "17"),
        ("17 * 23 = 391, so the answer is 23.", "", "23"),
        ("17 * 23 = 391. The answer is 400.", "", "400"),
        ("391 pens cost 999 dollars.", "391", "999"),
        ("It is 391.", "", "391"),
        ("391 = 391", "", "391"),
        ("It is 6.", "-6", "6"),
        ("It is -6.", "6", "-6"),
        ("结果是-6。", "-6", None),
        ("It is -$6.", "-6", None),
        ("About 3.33 each.", "10/3 ≈ 3.33333333333", None),
        ("It is 10/3.", "10/3 ≈ 3.33333333333", None),
        ("It is 10.", "10/3 ≈ 3.33333333333", "10"),
        ("That is 35%.", "0.35", None),
        ("That is 2 hours and 15 minutes.", "135", None),
        ("x = -2 or x = 3", "x = -2\nx = 3", None),
        ("The derivative is 2x - 5.", "2*x - 5", None),
        ("It is (x - 7)(x + 7).", "(x - 7)*(x + 7)", None),
        ("5 km is about 3.1 miles.", "5 kilometer = 3.106856 mile", None),
        ("It is 5 miles.", "5 kilometer = 3.106856 mile", "5"),
        ("It is Saturday, 1 May 2027.", "Saturday 2027-05-01", None),
        ("It is 2027-05-01.", "Saturday 2027-05-01", None),
        ("It is 11:30 pm in Sydney.", "23:30 on Wednesday 2025-05-28", None),
        ("2x + 3 = 11\n2x = 9\nx = 4.5", "", "4.5"),
    ],
)
def test_the_final_figure_must_follow_from_a_step_or_a_tool(answer, result, figure):
    assert unfounded_figure(answer, "17 boxes of 23 pens?", [result]) == figure


def test_any_slip_in_a_chain_of_steps_is_found():
    dice = random.Random(0)
    for _ in range(200):
        a, b, sign = dice.randint(2, 9999), dice.randint(2, 999), dice.choice("+-*")
        value = {"+": a + b, "-": a - b, "*": a * b}[sign]
        form = dice.choice(["So {} {} {} = {}.", "${:,} {} {} pens = **{:,}**", "共{}{}{}={}个"])
        assert not wrong_steps(form.format(a, sign, b, value))
        assert wrong_steps(form.format(a, sign, b, value + dice.choice([-10, -1, 1, 100])))


def objections(case):
    answer, _, query = case.partition(" @ ")
    return wrong_steps(answer, query), unfounded_figure(answer, query, [])


@pytest.mark.parametrize("case", cases(MARKED))
def test_a_wrong_answer_is_marked(case):
    assert any(objections(case))


@pytest.mark.parametrize("case", cases(ACCEPTED))
def test_units_shares_bases_and_roots_are_understood(case):
    assert objections(case) == ([], None)


@pytest.mark.parametrize("case", cases(NOT_CALLED_WRONG))
def test_what_cannot_be_checked_is_not_called_wrong(case):
    assert objections(case)[0] == []


def test_a_step_whose_unit_is_left_unsaid_is_unchecked_but_a_slip_in_it_is_wrong():
    dice = random.Random(0)
    forms = {"${}": 100, "{} m": 100, "{} kg": 1000, "{} hours": 60, "{} weeks": 7, "{}π": 180}
    for form, factor in [*forms.items()] * 10:
        a, b = dice.randint(2, 99), dice.randint(2, 99)
        step, slip = (f"{a * factor} × {b} = {form.format(a * b + off)}" for off in (0, 1))
        assert not wrong_steps(step) and unfounded_figure(step, "", [])
        assert wrong_steps(slip)


def test_a_step_with_units_is_corrected_in_units():
    (step,) = wrong_steps("2 kg + 500 g = 502 kg")
    assert (step.expression, step.stated, step.right) == ("2 kg + 500 g", "502 kg", "2.5 kg")


def test_how_a_tool_read_its_input_is_no_result():
    result = "Friday 2024-10-04; start read as Tuesday 2024-08-20"
    assert unfounded_figure("It is day 20.", "", [result]) == "20"


@pytest.mark.parametrize(
    ("query", "answer", "figure"),
    [
        ("Add 1011 and 110 in binary", "1011 + 110 = 1121", "1121"),
        ("1011 + 110 in base 2", "It is 1121.", "1121"),
        ("二进制 1011 加 110", "1011 + 110 = 1121", "1121"),
        ("Add 1011 and 110 in binary", "1011 + 110 = 10001", None),
        ("Add the binary numbers 1011 and 110, in decimal", "11 + 6 = 17", None),
        ("What is binary 1011?", "8 + 2 + 1 = 11", None),
        ("The area of a triangle with base 12 and height 5", "12 * 5 / 2 = 30", None),
    ],
)
def test_a_decimal_sum_does_not_answer_one_in_another_base(query, answer, figure):
    assert (wrong_steps(answer, query), unfounded_figure(answer, query, ["1121"])) == ([], figure)

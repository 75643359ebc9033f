"""What is drawn has the answer's figures and signs, and the code taken from it is whole."""

import io
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rich.console import Console

from common.errors import FrontdeskError
from frontdesk.cli import terminal
from frontdesk.cli.markdown import MarkdownStream, code_in
from tests.program import run
from tests.server import text


def drawn(answer, width=200):
    screen = Console(file=io.StringIO(), width=width, markup=False, emoji=False)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(terminal, "draw", screen.print)
        patch.setattr(terminal, "show", lambda _: None)
        stream = MarkdownStream()
        stream.feed(answer)
        stream.finish()
    return screen.file.getvalue()


def words(answer):
    return " ".join(drawn(answer).split())


@pytest.mark.parametrize(
    "answer",
    [
        "40*3%*2*6",
        "COUNT(*) and COUNT(*)",
        "价格*数量*折扣 和 x**2+y**2",
        "3 *x* 2, src/*/a/*.py and __init__",
        'Use "*" or "*", "**" or "**"',
        "数量**2.5**-6",
        "1848.",
        "3. a\n7. b\n8) c",
        "12\n+ 30\n- 5\n* 2",
        ">= 5\n>>> 1 + 1",
        "| a | b |\n|---|---|\n| 1 | |x| + 2 |",
        "```x = 1\n2\n```",
        "".join(f"{'  ' * n}- {n}\n" for n in range(15)),
    ],
)
def test_what_only_looks_like_markup_stays(answer):
    assert words(answer) == " ".join(answer.split())


@pytest.mark.parametrize(
    ("answer", "shown"),
    [
        ("It is **42**, *not* **-4** or **$5**.", "It is 42, not -4 or $5."),
        ("- **Note:** ***very*** **`x`**\n  *so* good", "- Note: very x so good"),
        ("这是**重点**内容，共**3**个", "这是重点内容，共3个"),
        ('Say "**yes**" or **"no"**', 'Say "yes" or "no"'),
        ("## Sum\n\n```python\nx = 1\n```", "Sum x = 1"),
    ],
)
def test_markup_is_drawn(answer, shown):
    assert words(answer) == shown


@pytest.mark.parametrize("cell", ["a || b", r"a \|\| b", "`a || b`"])
def test_a_bar_in_a_cell_is_no_border(cell):
    assert re.fullmatch(r"x y ─+ a \|\| b 7", words(f"| x | y |\n|---|---|\n| {cell} | 7 |"))


OPERANDS = ["0", "7", "1848", "2.5", "3%", "x", "f(*)", "(4)", "-6", "$8", "9!", "数量", "a[1]"]
OPERATORS = ["*", "**", "+", "-", "/", "^", "=", "<", ">=", "||", "&&", "%"]
SUMS = st.builds(
    lambda first, rest: first + "".join(map("".join, rest)),
    st.sampled_from(OPERANDS),
    st.lists(
        st.tuples(
            st.sampled_from([*OPERATORS, *(f" {sign} " for sign in OPERATORS)]),
            st.sampled_from(OPERANDS),
        ),
        max_size=5,
    ),
).filter(lambda sum: not re.search(r"量\*\*", sum))  # after Chinese, two stars are bold
# Each is how a sum may be set, and the signs that the setting itself adds to the screen.
SETTINGS = [
    *((f"{start}{{}}", f"{start}{{}}") for start in ("", "So ", "- ", "+ ", "> ", "3. ", "12) ")),
    ("1848.\n{}", "1848.{}"),
    ("# {}", "{}"),
    ("`{}`", "{}"),
    ("\n```python\n{}\n```", "{}"),
    ("\n| sum |\n|---|\n| {} |\n", "{}"),
]


def figures(text):
    return re.sub(r"[^\d*+\-/^=<>|&%!$().\[\]]", "", text)


@settings(max_examples=200)
@given(
    st.lists(st.tuples(st.sampled_from(SETTINGS), SUMS), min_size=1, max_size=4),
    st.sampled_from(["\n", "\n\n"]),
    st.sampled_from([20, 80]),
)
def test_every_digit_and_operator_of_an_answer_is_shown_in_order(lines, gap, width):
    answer = gap.join(written.format(sum) for (written, _), sum in lines)
    wanted = "".join(shown.format(sum) for (_, shown), sum in lines)
    assert figures(drawn(answer, width)) == figures(wanted)


@given(st.lists(st.sampled_from([*"123 \n*-+>#|`~_.=", "```", "|-|-|\n", "    "]), max_size=30))
def test_no_markup_however_broken_loses_a_digit(pieces):
    answer = "".join(pieces)
    assert sorted(re.findall(r"[\d+=>]", drawn(answer, 12))) == sorted(
        re.findall(r"[\d+=>]", answer)
    )


README = "# Use\n```sh\nmake\n```\nDone."


@pytest.mark.parametrize(
    ("answer", "code"),
    [
        (f"Here:\n```markdown\n{README}\n```\nEnjoy.", README),
        (f"````md\n{README}\n````", README),
        (f"~~~\n{README}\n~~~", README),
        ("```py\na\n```\nOutput:\n```\nb\n```", "a\n\nb"),
        ("1. Run\n   ```sh\n   make\n   ```\n2. ```sh\n   ls\n   ```", "make\n\nls"),
        ("```py\ndef f():\n    '''\n    ```\n    '''\n```", "def f():\n    '''\n    ```\n    '''"),
        ("Use ```x``` here.", None),
    ],
)
def test_the_code_is_taken_whole(answer, code):
    assert code_in(answer) == code


@pytest.mark.parametrize(
    "answer",
    [
        "```py\nprint(",
        "```md\n# Use\n```sh\nmake\n```",
        "```md\n# Use\n```\nmake\n```\nDone.\n```",
        '```py\nhelp = """\n```\nmake\n```\n"""\n```',
    ],
)
def test_code_with_no_clear_end_is_refused(answer):
    with pytest.raises(FrontdeskError, match="unclear where"):
        code_in(answer)


def test_ask_gives_no_code_of_a_cut_answer(hosted):
    hosted.queue(text("```py\na = 1\n```\nAnd then", finish="length"))
    done = run("ask", "--code", "--to", "code", "write it", status=1)
    assert (done.stdout, "length limit" in done.stderr) == ("", True)

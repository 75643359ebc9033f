"""An exported chat, as a Markdown viewer shows it."""

from html import escape

import pytest
from markdown_it import MarkdownIt

from frontdesk import Frontdesk
from frontdesk.cli.commands.chats import as_markdown

MARKUP = [
    "<script>alert(1)</script>",
    "Look: <img src=x onerror=alert(1)>",
    "Fix this\n```python\nprint(1)",
    "~~~~\n`````\nopen",
    "<!-- never closed",
    "![](https://a.example/pixel.png)",
]


def exported(hosted, query, answer):
    hosted.queue(answer, "Goodbye.")
    with Frontdesk() as desk:
        chat = desk.chat()
        return MarkdownIt().render(as_markdown([chat.ask(q, to="general") for q in (query, "Bye")]))


@pytest.mark.parametrize("text", MARKUP)
def test_markup_stays_text_and_later_turns_stay_apart(hosted, text):
    page = exported(hosted, text, text)
    assert page.count(f"{escape(text)}\n</code>") == 2
    assert page.count("<h2>You</h2>") == 2 and page.endswith("<p>Goodbye.</p>\n")
    assert not any(tag in page for tag in ("<script", "<img", "<!--"))


def test_a_query_cannot_pass_for_a_turn_and_an_answer_keeps_its_formatting(hosted):
    page = exported(hosted, "Hi\n\n## You\n\nthere", "**Use** `<b>`:\n\n```html\n<b>\n```")
    assert page.count("<h2>You</h2>") == 2
    assert "<strong>Use</strong>" in page and '<code class="language-html">&lt;b&gt;' in page

"""What a web page's own styles do to its text, and which of its hidden parts a click opens."""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress

from selectolax.lexbor import LexborHTMLParser, LexborNode, SelectolaxError

Style = dict[str, str]

_MAX_RULES = 2000
_DECLARATION = re.compile(
    r"(?<![\w-])(display|visibility|text-decoration|vertical-align|font-family)(?:-line)?"
    r"""\s*:\s*["']?([^;,!"']*)[^;!]*(!)?"""
)
_STATE = re.compile(r":(?:checked|target|hover|focus[\w-]*)|\[(?:open|aria-[^]]*)\]")
_CONTROLS = "button, [onclick], [aria-controls], [aria-expanded], [role=tab], [role=button]"


class Styles:
    """Styles by node. `labels` has the name of each tab or panel whose control gives one."""

    def __init__(self, page: LexborHTMLParser) -> None:
        self._styles: dict[int, Style] = defaultdict(dict)
        self._opened = {node.mem_id for node in page.css("[hidden=until-found]")}
        self.labels: dict[int, str] = {}
        self._cascade(page)
        self._find_tabs(page)
        self._find_accordions(page)

    def __getitem__(self, node: LexborNode) -> Style:
        style = self._styles.get(node.mem_id, {})
        return style | {"display": "", "visibility": ""} if node.mem_id in self._opened else style

    def _open(self, node: LexborNode, control: LexborNode | None) -> None:
        self._opened.add(node.mem_id)
        # A control in a heading already heads what follows it.
        if control and not (_is_heading(control) or _is_heading(control.parent)):
            self.labels.setdefault(node.mem_id, " ".join(control.text().split()))

    def _cascade(self, page: LexborHTMLParser) -> None:
        rules = [("[hidden]", "display:none"), *sorted(_rules(page), key=_specificity)[:_MAX_RULES]]
        matched = [(_select(page, selector), body) for selector, body in rules]
        inline = [([node], node.attributes["style"] or "") for node in page.css("[style]")]
        for only_important in False, True:
            for nodes, body in matched + inline:
                style = _style(body, only_important)
                for node in nodes:
                    self._styles[node.mem_id] |= style
        self._find_switches(page, rules)

    def _find_switches(self, page: LexborHTMLParser, rules: list[tuple[str, str]]) -> None:
        """Opens what one rule hides and another shows in some state, as `.tab.active` does."""
        showing: list[str] = []  # Those that would win against the rule at hand.
        shut: set[int] = set()
        for selector, body in reversed(rules):
            if _shows(_style(body)):
                showing.append(selector)
            elif _hides(_style(body)) and any(name[0] in ".#" for name in _subject(selector)):
                nodes, subject = _select(page, selector), _subject(selector)
                by_class = (_subject(each) for each in showing if not _STATE.search(each))
                switch = ":not(" in selector or any(subject <= each for each in by_class)
                beside = {node.parent for node in nodes if _shows(self._styles[node.mem_id])}
                for node in nodes:
                    (self._opened if switch or node.parent in beside else shut).add(node.mem_id)
        self._opened -= shut
        for selector in filter(_STATE.search, showing):
            # Tabs without a script: `#one:checked ~ .first`, and a label for `one`.
            box = re.search(r"#([\w-]+):checked", selector)
            for node in _select(page, _STATE.sub("", selector)):
                label = page.css_first(f"label[for='{box[1]}']") if box else _previous(node)
                self._open(node, label if label and label.tag == "label" else None)

    def _find_accordions(self, page: LexborHTMLParser) -> None:
        """Opens what follows a control, and what a script that waits for a click names."""
        scripts = " ".join(script.text() for script in page.css("script"))
        names = re.findall(r"""["'.#]([\w-]+)(?=["' ])""", scripts)
        clicked = set(names) if "click" in scripts else set()
        for node in (node for node in page.css("body *") if _hides(self._styles[node.mem_id])):
            before = _previous(node)
            # In a row of controls, the last need not be the first panel's.
            if before and _is_control(before, clicked - _classes(node)):
                earlier = _previous(before)
                in_a_row = earlier and earlier.tag == before.tag != node.tag
                self._open(node, None if in_a_row else before)
            elif node.id in clicked:
                self._open(node, None)

    def _find_tabs(self, page: LexborHTMLParser) -> None:
        """Opens and labels what a control names by its id."""
        by_id = {node.id: node for node in page.css("[id]")}
        pointing = ("aria-controls", "onclick", "data-", *["href"] * bool(page.css("script")))
        pairs = [
            (panel, control)
            for control in page.css(f"{_CONTROLS}, a[href^='#'], li, label")
            for key, value in control.attributes.items()
            if key.startswith(pointing)
            for name in re.findall(r"[\w-]+", value or "")
            if (panel := by_id.get(name))
        ]
        # A link to a part that is always shown, like those beside it, is no tab.
        tabbed = {panel.parent for panel, _ in pairs if _hides(self._styles[panel.mem_id])}
        for panel, control in pairs:
            if panel.parent in tabbed or re.search(r"\btab(?!le)|collapse", str(panel.attributes)):
                self._open(panel, control)
        for panel in page.css("[role=tabpanel]"):
            self._open(panel, by_id.get(panel.attributes.get("aria-labelledby")))


def _previous(node: LexborNode) -> LexborNode | None:
    before = node.prev
    while before and not before.is_element_node:
        before = before.prev
    return before


def _is_heading(node: LexborNode | None) -> bool:
    return bool(node and re.match(r"h\d", node.tag or ""))


def _classes(node: LexborNode) -> set[str]:
    return set((node.attributes.get("class") or "").split())


def _is_control(node: LexborNode, clicked: set[str]) -> bool:
    """Whether it is, or holds just, something to click that does not name what it opens."""
    control = node.css_first(_CONTROLS) or (node if _classes(node) & clicked else None)
    alone = control is not None and control.text().strip() == node.text().strip()
    return alone and not node.css_first("[aria-controls], [type=submit], div p, li + li")


def _rules(page: LexborHTMLParser) -> Iterator[tuple[str, str]]:
    """Selectors with their declarations. Those within `@media` hold only for some readers."""
    for sheet in page.css("style:not([media*=print])"):
        depth, selectors, before = 0, "", ""
        for piece in re.split(r"([{}])", re.sub(r"(?s)/\*.*?(\*/|$)|<!--", "", sheet.text())):
            if piece == "{":
                depth, selectors = depth + 1, before.rpartition(";")[2]
            elif piece == "}":
                depth -= 1
                if not depth and _style(before):
                    each = re.findall(r"(?:\([^()]*\)|[^,])+", selectors)
                    yield from ((selector.strip(), before) for selector in each)
            before = piece


def _style(body: str, only_important: bool = False) -> Style:
    found = _DECLARATION.findall(body.lower())
    return {name: value.strip() for name, value, mark in found if mark or not only_important}


def _specificity(rule: tuple[str, str]) -> tuple[int, int]:
    return rule[0].count("#"), len(re.findall(r"[.[:]", rule[0]))


def _subject(selector: str) -> set[str]:
    """The tag, id and classes that a selector asks of the element itself."""
    return set(re.findall(r"[.#]?[\w-]+", re.split(r"[\s>+~]", selector)[-1]))


def _hides(style: Style) -> bool:
    return style.get("display") == "none" or style.get("visibility") in ("hidden", "collapse")


def _shows(style: Style) -> bool:
    return ("display" in style or "visibility" in style) and not _hides(style)


def _select(page: LexborHTMLParser, selector: str) -> list[LexborNode]:
    with suppress(SelectolaxError):
        return page.css(selector)
    return []

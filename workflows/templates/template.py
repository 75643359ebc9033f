"""One template: what it reads, and what it gives for a run's data."""

import atexit
import json
import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate, groupby
from typing import Any

import jinja2
from jinja2 import nodes
from jinja2.runtime import Context
from jinja2.visitor import NodeTransformer

from common.errors import FrontdeskError, InputError
from common.names import unknown
from tools.worker import LimitError, Worker
from workflows.templates.pieces import Piece, Pieces
from workflows.templates.sandbox import SANDBOX, SkippedError

MAX_TEMPLATE_CHARS = 100_000
MAX_RENDERED_CHARS = 30_000_000
MAX_SECONDS: float = 2
MAX_MEGABYTES = 400
ROOTS = ("inputs", "steps", "env")

_WORKER = Worker(f"{__name__}:_render", MAX_MEGABYTES)
atexit.register(_WORKER.close)

_STATEMENTS = (nodes.Output, nodes.If, nodes.For, nodes.Assign)
_LOOK_UPS = (nodes.TemplateData, nodes.Name, nodes.Getattr, nodes.Getitem, nodes.Const)
_HINTS = {
    "'NoneType'": "A value is null: add '| default(…)'.",
    "'str'": "To use text as a number, add '| float', or give the input 'type: number'.",
}

Reference = tuple[str, ...]
"""A name that a template reads, as far as it is constant: `("steps", "total", "result")`."""


@dataclass(frozen=True)
class Template:
    source: str
    where: str
    reads: tuple[Reference, ...]
    is_expression: bool  # one {{ … }} and nothing else, so its value keeps its type
    needs_limits: bool  # it does more than look values up, so it is rendered in the worker

    def render(self, scope: Mapping[str, Any]) -> Pieces:
        try:
            if self.needs_limits:
                return Pieces(_WORKER.call(MAX_SECONDS, self.source, scope))
            return _render(self.source, scope)
        except SkippedError:
            raise
        except FrontdeskError as error:
            limit = f"It is over the limit of {MAX_SECONDS:g} s or {MAX_MEGABYTES} MB."
            cause = limit if isinstance(error, LimitError) else error
            raise FrontdeskError(f"{self.where}: The template failed. {cause}") from error

    def value(self, scope: Mapping[str, Any]) -> Any:
        """The value of a template that is one expression."""
        return next(piece.value for piece in self.render(scope) if piece.origin != "file")


def is_template(value: object) -> bool:
    return isinstance(value, str) and ("{{" in value or "{%" in value)


def compile_template(source: str, where: str, names: Collection[str] = ()) -> Template:
    """`names` are the ids, inputs and outputs in which a hyphen is not a minus sign."""
    try:
        if len(source) > MAX_TEMPLATE_CHARS:
            raise InputError(f"It is over the limit of {MAX_TEMPLATE_CHARS:,} characters.")
        tree = SANDBOX.parse(source := _bracket_hyphens(source, names))
        _compiled(source)
        reads = tuple(dict.fromkeys(_references(tree)))
        work = tree.find_all((nodes.Expr, nodes.For))
        needs_limits = not all(isinstance(node, _LOOK_UPS) for node in work)
        return Template(source, where, reads, _is_expression(tree), needs_limits)
    except jinja2.TemplateSyntaxError as error:
        raise InputError(
            f"{where}: Cannot read the template: {str(error.message).rstrip('.')}. "
            "Put {% raw %} and {% endraw %} around braces that are meant as text."
        ) from error
    except (RecursionError, SyntaxError, MemoryError, ValueError) as error:
        raise InputError(f"{where}: The template is too intricate. Simplify it.") from error
    except InputError as error:
        raise InputError(f"{where}: {error}") from error


@lru_cache(maxsize=10_000)
def _compiled(source: str) -> jinja2.Template:
    tree = _Rewriter().visit(SANDBOX.parse(source)).set_environment(SANDBOX)
    # Not by jinja2.meta, which works out constants such as 9**9**9 here, with no limit.
    names = list(tree.find_all(nodes.Name))
    declared = {*ROOTS, "loop", "range", *(name.name for name in names if name.ctx != "load")}
    if undeclared := {name.name for name in names} - declared:
        raise InputError(unknown("name", min(undeclared), ROOTS))
    return SANDBOX.from_string(tree)


def _render(source: str, scope: Mapping[str, Any]) -> Pieces:
    pieces: list[Piece] = []
    try:
        _compiled(source).render({**scope, "<pieces>": pieces})
        sizes = (len(json.dumps(p.value, ensure_ascii=False, default=_not_data)) for p in pieces)
        if any(total > MAX_RENDERED_CHARS for total in accumulate(sizes)):
            raise FrontdeskError(f"It is over the limit of {MAX_RENDERED_CHARS:,} characters.")
    except (FrontdeskError, MemoryError):
        raise
    except Exception as error:
        hint = next((f" {fix}" for sign, fix in _HINTS.items() if sign in str(error)), "")
        raise FrontdeskError(f"{str(error).removesuffix('.')}.{hint}") from error
    return Pieces(tuple(pieces))


def _not_data(value: object) -> None:
    if isinstance(value, jinja2.Undefined):
        value._fail_with_undefined_error()
    raise FrontdeskError(f"It gives a {type(value).__name__}, which is not data.")


def _bracket_hyphens(source: str, names: Collection[str]) -> str:
    """Write `steps.first-draft` as `steps['first-draft']`, which Jinja will not subtract."""

    def bracket(match: re.Match[str]) -> str:
        name = match[1]
        while "-" in name and name not in names:
            name = name.rpartition("-")[0]
        return f"['{name}']{match[1].removeprefix(name)}" if "-" in name else match[0]

    parts = []
    for is_text, tokens in groupby(SANDBOX.lex(source), lambda t: t[1] in ("data", "string")):
        text = "".join(token[2] for token in tokens)
        parts.append(text if is_text else re.sub(r"\.([\w-]+)", bracket, text))
    return "".join(parts)


def _is_expression(tree: nodes.Template) -> bool:
    if len(tree.body) != 1 or not isinstance(output := tree.body[0], nodes.Output):
        return False
    shown = [n for n in output.nodes if not isinstance(n, nodes.TemplateData) or n.data.strip()]
    return len(shown) == 1 and not isinstance(shown[0], nodes.TemplateData)


def _references(node: nodes.Node) -> Iterator[Reference]:
    if reference := _reference(node):
        yield reference
    elif isinstance(node, nodes.Call) and isinstance(node.node, nodes.Getattr):
        # A method's name is not a field.
        for child in (node.node.node, *node.iter_child_nodes(exclude=["node"])):
            yield from _references(child)
    else:
        for inner in node.iter_child_nodes():
            yield from _references(inner)


def _reference(node: nodes.Node) -> Reference | None:
    match node:
        case nodes.Name(name=name) if name in ROOTS:
            return (name,)
        case (
            nodes.Getattr(node=of, attr=field)
            | nodes.Getitem(node=of, arg=nodes.Const(value=field))
        ):
            return (*start, str(field)) if (start := _reference(of)) else None
    return None


class _Rewriter(NodeTransformer):
    """Refuses unsupported syntax, and makes a template record its output as `Piece`s."""

    def generic_visit(self, node: nodes.Node, *args: Any, **kwargs: Any) -> nodes.Node:
        if isinstance(node, nodes.Stmt) and not isinstance(node, _STATEMENTS):
            raise InputError("Of Jinja's tags, only if, for, raw and 'set x = …' can be used.")
        return super().generic_visit(node)

    def visit_Name(self, node: nodes.Name) -> nodes.Node:
        if node.name == "env":
            raise InputError("Write a secret alone, as {{ env.NAME }}, so that it can be masked.")
        if node.name in (*ROOTS, "self") and (node.ctx != "load" or node.name == "self"):
            raise InputError(f"The name '{node.name}' is taken. Choose another.")
        return node

    def visit_Add(self, node: nodes.BinExpr) -> nodes.Node:
        self.generic_visit(node)
        if any(isinstance(getattr(side, "value", 0), str) for side in (node.left, node.right)):
            return node  # text in quotes is meant as text
        return _filtered(node.left, "<arithmetic>", nodes.Const(node.operator), node.right)

    visit_Mul = visit_Add

    def visit_CondExpr(self, node: nodes.CondExpr) -> nodes.Node:
        node.expr2 = node.expr2 or nodes.Const("")  # Jinja would give an undefined value
        return self.generic_visit(node)

    def visit_Filter(self, node: nodes.Filter) -> nodes.Node:
        if node.name not in SANDBOX.filters:
            known = sorted(name for name in SANDBOX.filters if name.isalpha())
            raise InputError(unknown("filter", node.name, known))
        return self.generic_visit(node)

    def visit_Output(self, node: nodes.Output) -> nodes.Node:
        return nodes.Output([self._piece(child) for child in node.nodes], lineno=node.lineno)

    def _piece(self, node: nodes.Expr) -> nodes.Filter:
        if isinstance(node, nodes.TemplateData):
            node, origin = nodes.Const(node.data), "file"
        elif (reference := _reference(node)) and reference[0] == "env" and len(reference) == 2:
            origin = "secret"
        else:
            node, origin = self.visit(node), "data"
        return _filtered(node, "<piece>", nodes.Const(origin))


def _filtered(node: nodes.Expr, name: str, *args: nodes.Expr) -> nodes.Filter:
    return nodes.Filter(node, name, list(args), [], None, None, lineno=1)


@jinja2.pass_context
def _add_piece(context: Context, value: Any, origin: Any) -> str:
    value = list(value) if isinstance(value, range) else value
    context["<pieces>"].append(Piece(value, origin))
    return ""


SANDBOX.filters["<piece>"] = _add_piece

"""One template: what it reads, and what it gives for a run's data."""

import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from itertools import groupby
from typing import Any

import jinja2
from jinja2 import meta, nodes
from jinja2.runtime import Context
from jinja2.visitor import NodeTransformer

from common.errors import FrontdeskError, InputError, unknown
from workflows.templates.limits import BUDGET, Budget
from workflows.templates.pieces import Piece, Pieces
from workflows.templates.sandbox import SANDBOX, SkippedError

MAX_TEMPLATE_CHARS = 100_000
ROOTS = ("inputs", "steps", "env")

_STATEMENTS = (nodes.Output, nodes.If, nodes.For, nodes.Assign)
_BUILDERS = (nodes.List, nodes.Dict, nodes.Tuple, nodes.Compare)
_HINTS = {
    "'NoneType'": "A value is null: add '| default(…)'.",
    "'str'": "To use text as a number, add '| float', or give the input 'type: number'.",
}

Reference = tuple[str, ...]
"""A name that a template reads, as far as it is spelt out: `("steps", "total", "result")`."""


@dataclass(frozen=True)
class Template:
    source: str
    where: str
    reads: tuple[Reference, ...]
    is_expression: bool  # one {{ … }} and nothing else, so its value keeps its type
    compiled: jinja2.Template

    def render(self, scope: Mapping[str, Any]) -> Pieces:
        pieces: list[Piece] = []
        BUDGET.set(Budget())
        try:
            self.compiled.render({**scope, "<pieces>": pieces})
        except SkippedError:
            raise
        except (FrontdeskError, jinja2.TemplateError) as error:
            raise FrontdeskError(f"{self.where}: The template failed. {error}") from error
        except Exception as error:
            hint = next((f" {fix}" for sign, fix in _HINTS.items() if sign in str(error)), "")
            raise FrontdeskError(f"{self.where}: The template failed: {error}.{hint}") from error
        return Pieces(tuple(pieces))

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
        tree = SANDBOX.parse(_bracket_hyphens(source, names))
        is_expression = _is_expression(tree)
        reads = tuple(dict.fromkeys(_references(tree)))
        tree = _Rewriter().visit(tree).set_environment(SANDBOX)
        if undeclared := meta.find_undeclared_variables(tree) - set(ROOTS):
            raise InputError(unknown("name", min(undeclared), ROOTS))
        return Template(source, where, reads, is_expression, SANDBOX.from_string(tree))
    except jinja2.TemplateSyntaxError as error:
        raise InputError(
            f"{where}: Cannot read the template: {str(error.message).rstrip('.')}. "
            "Put {% raw %} and {% endraw %} around braces that are meant as text."
        ) from error
    except (RecursionError, SyntaxError, MemoryError, ValueError) as error:
        raise InputError(f"{where}: The template is too intricate. Simplify it.") from error
    except InputError as error:
        raise InputError(f"{where}: {error}") from error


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
        for child in (node.node.node, *node.args, *node.kwargs):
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
    """Has a template pay for what it builds, and hand over its output piece by piece."""

    def generic_visit(self, node: nodes.Node, *args: Any, **kwargs: Any) -> nodes.Node:
        if isinstance(node, nodes.Stmt) and not isinstance(node, _STATEMENTS):
            raise InputError("Of Jinja's tags, only if, for, raw and 'set x = …' can be used.")
        if getattr(node, "dyn_args", None) or getattr(node, "dyn_kwargs", None):
            raise InputError("Write out each argument, without * or **.")
        node = super().generic_visit(node)
        is_slice = isinstance(node, nodes.Getitem) and isinstance(node.arg, nodes.Slice)
        if (is_slice or isinstance(node, _BUILDERS)) and getattr(node, "ctx", "") != "store":
            return _filtered(node, "<pay>")
        return node

    def visit_Name(self, node: nodes.Name) -> nodes.Node:
        if node.name == "env":
            raise InputError("Write a secret alone, as {{ env.NAME }}, so that it can be masked.")
        if node.name in (*ROOTS, "self") and (node.ctx != "load" or node.name == "self"):
            raise InputError(f"The name '{node.name}' is taken. Choose another.")
        return node

    def visit_Concat(self, node: nodes.Concat) -> nodes.Node:
        return _filtered(self.visit(nodes.List(node.nodes)), "join")

    def visit_CondExpr(self, node: nodes.CondExpr) -> nodes.Node:
        node.expr2 = node.expr2 or nodes.Const("")  # Jinja would give an undefined value
        return self.generic_visit(node)

    def visit_For(self, node: nodes.For) -> nodes.Node:
        if node.recursive:
            raise InputError("A loop cannot be recursive.")
        self.generic_visit(node)
        node.iter = _filtered(node.iter, "<each>")
        return node

    def visit_Filter(self, node: nodes.Filter) -> nodes.Node:
        if node.name not in SANDBOX.filters:
            known = sorted(name for name in SANDBOX.filters if name.isalpha())
            raise InputError(unknown("filter", node.name, known))
        return self.generic_visit(node)

    def visit_Output(self, node: nodes.Output) -> nodes.Node:
        return nodes.Output([self._piece(child) for child in node.nodes], lineno=node.lineno)

    def _piece(self, node: nodes.Expr) -> nodes.Filter:
        if isinstance(node, nodes.TemplateData):
            return _filtered(nodes.Const(node.data), "<piece>", "file")
        if (reference := _reference(node)) and reference[0] == "env" and len(reference) == 2:
            return _filtered(node, "<piece>", "secret")
        return _filtered(self.visit(node), "<piece>", "data")


def _filtered(node: nodes.Node, name: str, *args: str) -> nodes.Filter:
    return nodes.Filter(node, name, [nodes.Const(a) for a in args], [], None, None, lineno=1)


@jinja2.pass_context
def _add_piece(context: Context, value: Any, origin: Any) -> str:
    value = list(value) if isinstance(value, range) else value
    context["<pieces>"].append(Piece(BUDGET.get().pay([value])[0], origin))
    return ""


SANDBOX.filters["<piece>"] = _add_piece

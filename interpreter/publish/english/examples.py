"""The lines of an example in words."""

from __future__ import annotations

from ...syntax import nodes as ast
from . import values
from .conditions import clause
from .context import Context
from .values import say
from .words import amount, listed, spoken


def line(node: ast.ExampleLine, cx: Context) -> str:
    """What is given, what will happen, or what is found."""
    match node:
        case ast.Given():
            pieces = listed(say(piece, cx) for piece in node.pieces)
            zone = values.noun(node.zone, cx)
            return f"suppose that {zone.verb('holds just', 'are just')} {pieces}"
        case ast.WillChoose():
            verb = "may not" if isinstance(node, ast.CannotChoose) else "will"
            return f"when asked, {say(node.seat, cx)} {verb} choose {_answer(node.answer, cx)}"
        case ast.WillPass():
            return f"when asked, {say(node.seat, cx)} will pass"
        case ast.WillHave():
            return f"{say(node.seat, cx)} will have {amount(int(node.count.text), 'choice')}"
        case ast.WillGive():
            return f"chance will give {', then '.join(say(each, cx) for each in node.outcomes)}"
    match test := node.test:
        case ast.Compare(left=ast.Call(callee=ast.Name(text="chance"), arguments=[event])):
            odds = test.right.children[:2] if isinstance(test.right, ast.Divide) else [test.right]
            said = " in ".join(say(part, cx) for part in odds if isinstance(part, ast.Expression))
            return f"the chance that {clause(event, cx)} is {said}"
    return f"now {clause(test, cx)}"


def _answer(node: ast.Expression, cx: Context) -> str:
    head = node.callee if isinstance(node, ast.Call) else node
    layers = (part for layer in cx.rules.bundle.layers for part in layer.declarations)
    actions = (part for part in ast.every_node(*layers) if isinstance(part, ast.Action))
    if not isinstance(head, ast.Name) or not any(a.name.text == head.text for a in actions):
        return say(node, cx)
    given = node.arguments if isinstance(node, ast.Call) else ()
    details = f" ({'; '.join(say(part, cx) for part in given)})" if given else ""
    return f"“{spoken(head.text)}”{details}"

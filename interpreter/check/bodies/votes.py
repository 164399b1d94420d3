"""Votes, written out as the decisions and sums that they stand for."""

from __future__ import annotations

from ...base.diagnostics import did_you_mean, mistake
from ...base.source import Span
from ...model.expr import ONE, YES, ZERO, Const, Expr, Fault, Get, Local, Loop, Op, op
from ...model.tree import (
    Action,
    Assign,
    Decide,
    Do,
    For,
    Pick,
    Sealed,
    Sentence,
    Statement,
    Vote,
    VoteCount,
)
from ...model.types import NUMBER, Type
from ...syntax import nodes as ast
from ..context import Context, Meaning, Place, Value
from . import decisions, operators, statements
from . import expressions as ex

MODES = ("secret", "open", "anonymous")
FIELDS = ("leaders", "votes", "cast", "options", "voters")


def vote(node: ast.Vote | ast.Ballot, cx: Context) -> list[Statement]:
    span, name, mode, player = node.span, node.name.text, node.mode.text, cx.checker.player
    if mode not in MODES:
        hint = did_you_mean(mode, MODES, "Write `secret`, `open` or `anonymous`.")
        raise mistake("bad-vote", node.mode.span, f"A vote cannot be `{mode}`.", hint)
    options = ex.listed(node.options, cx)
    ex.check_kind_known(options, node.options)
    kind = options.type.kind
    if not kind.is_finite:
        hint = "Vote on members of a kind, on players, or on `Flag` for yes and no."
        raise mistake("bad-vote", node.options.span, f"A vote cannot be on {options.type}.", hint)
    alias = node.voter if isinstance(node, ast.Ballot) else "it"
    voters: Expr = Const(player.values)
    if written := node.voters:
        found = operators.query(written, cx, Type(player), alias)
        voters = op("distinct", ex.conform(found, written, Type(player, many=True)))
    keep = cx.checker.bookkeeping
    made = Vote(
        name,
        kind,
        mode,
        keep(f"{name} options", options.type),
        keep(f"{name} voters", Type(player, many=True)),
        keep(f"{name}.cast", NUMBER, player, kind),
        keep(f"{name}.votes", NUMBER, kind),
    )
    inner = cx.inner() if mode == "open" else statements.secret_context(cx)
    voter = inner.bind(alias, Type(player))
    inner.ballot = made, voter
    inner.define(node.name, made)
    ballot = (
        statements.block(node.body, inner)
        if isinstance(node, ast.Ballot)
        else _one_each(node, made, voter, cx)
    )
    option = Local("option", Type(kind))
    seat = Local("seat", Type(player))
    total = Loop(
        "sum", seat, Get(made.voters), YES, Get(made.cast, (seat, option)), span, ex.overflow(node)
    )
    cx.define(node.name, made)
    return [
        _clear(made, span, totals=True),
        Assign(span, Get(made.options), op("distinct", options.expr)),
        Assign(span, Get(made.voters), voters),
        (For if mode == "open" else Sealed)(span, voter, Get(made.voters), ballot),
        For(span, option, Get(made.options), [Assign(span, Get(made.totals, (option,)), total)]),
        *([_clear(made, span, totals=False)] if mode == "anonymous" else []),
        VoteCount(span, made),
    ]


def _clear(vote: Vote, span: Span, totals: bool) -> Statement:
    option, seat = Local("option", Type(vote.kind)), Local("seat", vote.voters.type.item)
    forget: list[Statement] = [Assign(span, Get(vote.totals, (option,)), ZERO)] if totals else []
    forget.append(
        For(span, seat, Get(vote.voters), [Assign(span, Get(vote.cast, (seat, option)), ZERO)])
    )
    return For(span, option, Get(vote.options), forget)


def _one_each(node: ast.Vote, vote: Vote, voter: Local, cx: Context) -> list[Statement]:
    prompt = ex.sentence(node.prompt, cx.inner(pure="a prompt"))
    vote.question = "" if prompt.values else "".join(map(str, prompt.pieces))
    prompt.pieces = prompt.pieces or (f"Vote on {vote.name.replace('_', ' ')}",)
    choice = Local(vote.name, Type(vote.kind))
    pick = Pick(choice, "one", Get(vote.options), node.span)
    ballot = Action(node.span, None, Sentence(), [pick], [], [], True)
    asked = Decide(node.span, voter, prompt, [ballot])
    counted = Assign(node.span, Get(vote.cast, (voter, choice)), ONE)
    asked.deadline = decisions.deadline(node.seconds, node.default, choice.type, cx)
    if asked.deadline and asked.deadline.default is None:
        ballot.body, asked.otherwise = [counted], []  # whoever is late casts nothing
        return [asked]
    return [asked, counted]


def cast(node: ast.Cast, cx: Context) -> list[Statement]:
    """A voter's cast inside a ballot, or extra votes added to a finished vote."""
    span, written = node.span, node.votes
    vote = cx.ballot[0] if cx.ballot else None
    if isinstance(written, ast.In) and isinstance(named := ex.meaning(written.right, cx), Vote):
        vote, written = named, written.left
    if vote is None:
        hint = f"Write `cast {written.span.text} in NAME_OF_VOTE`, after that vote."
        raise mistake("misplaced", span, "It is not clear which vote this is cast in.", hint)
    wanted = Type(vote.kind, many=True)
    casts = ex.conform(ex.spread(ex.value(written, cx, wanted), written), written, wanted)
    option, weight = Local("option", wanted.item), Local("weight", NUMBER)
    each: Expr = ONE
    if isinstance(casts, Op) and casts.name == "repeat":
        casts, each = casts.args  # so that `cast 10_000 of x` builds no list
    in_ballot = cx.ballot[1] if cx.ballot and cx.ballot[0] is vote else None
    cell = Get(vote.cast, (in_ballot, option)) if in_ballot else Get(vote.totals, (option,))
    stray = Fault(f"This is not one of the options of `{vote.name}`.", span)
    count = [
        Do(span, op("present", op("position", Get(vote.options), option), fault=stray)),
        Assign(span, cell, ex.arithmetic("add", cell, weight, node)),
    ]
    told: list[Statement] = [] if in_ballot else [VoteCount(span, vote, added=True)]
    return [Assign(span, weight, each), For(span, option, casts, count), *told]


def field(vote: Vote, name: ast.Name, cx: Context) -> Meaning:
    if name.text == "cast" and vote.mode == "anonymous":
        message = f"`{vote.name}` is anonymous, so nobody learns who cast what."
        raise mistake("secret-cast", name.span, message, "Use `votes`, or make the vote `secret`.")
    if name.text == "leaders":
        option = Local("it", Type(vote.kind))
        votes = Get(vote.totals, (option,))
        return Value(
            Loop("most", option, Get(vote.options), YES, votes, name.span), vote.options.type
        )
    if name.text in FIELDS:
        return Place(getattr(vote, "totals" if name.text == "votes" else name.text))
    hint = did_you_mean(name.text, FIELDS, f"A vote has: {', '.join(FIELDS)}.")
    raise mistake("unknown-field", name.span, f"A vote has no `{name.text}`.", hint)

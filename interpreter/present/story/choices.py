"""Puts a choice into words, from its label or its question, without repeating its effects."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

from ...machine.data import ChoiceEvent, Item, Picked, Value, items_of
from ...machine.values import tell
from ..phrase import Phrase, joined
from ..theme import label_of, spoken
from . import english
from .effects import Change, Effect, Transfer, gain
from .wording import Clause, Wording, clause, has_word, mentions

_NOUN = rf"(?:(?!(?:{english.PREPOSITIONS}|and|or|face)\b)[\w'-]+ ?)"
_GAP = re.compile(
    rf"\b(?:which|what|how many|how much) ?(?P<noun>{_NOUN}*)|\b(?P<word>where|whom|whose)\b"
)
_MAKING = ("build ", "call ", "hold ", "make ", "start ")  # their objects are not what is chosen
_GIVING = ("commit", "give", "lend", "offer", "pass", "pledge", "promise", "sell", "send", "show")
_USING = ("cast ", "play ", "use ")
_HOLDERS = ("controller", "holder", "keeper", "owner")
_PEOPLE = ("crewmate", "friend", "neighbour", "opponent", "partner", "party", "rival")
_WITH_SOMEONE = {"barter", "deal", "exchange", "share", "swap", "switch", "talk", "trade"}
_TO_SOMEONE = frozenset(
    """accuse appoint arrest ask attack back block bribe challenge doubt elect fight guard heal
    help hit inspect kill nominate pay promote protect raid rescue rob shoot support
    visit""".split()  # noqa: SIM905
)
_TO_SOMETHING = frozenset(
    """acquire activate auction bank build burn bury buy cast choose claim collect complete craft
    deliver deploy deposit destroy discard donate draft drop eat equip gain harvest hire keep load
    pick place plant play recruit remove repair reserve return reveal sacrifice save scrap sell
    spend stash store summon take trash unload upgrade use""".split()  # noqa: SIM905
)
_PARTICULAR = 4  # words; "place a stone" is a turn like any other
_GOALS = {"destination", "end", "goal", "target", "to"}


class _Pick(NamedTuple):
    name: str
    kind: str
    value: Value
    words: Phrase


def _pick(event: ChoiceEvent, name: str, value: Picked, wording: Wording) -> _Pick:
    asked = event["asked"]
    kind = asked["kinds"][name]
    if isinstance(value, Mapping):
        if wording.theme.is_token(kind):
            return _pick(event, name, list(Counter(value).elements()), wording)
        shares = [Phrase(f"{n:,} for ", wording.one(kind, k)) for k, n in value.items() if n]
        items: list[Item] = list(Counter(value).elements())
        return _Pick(name, kind, items, english.listed(shares) or Phrase("nothing"))
    if name in asked["options"]:
        return _Pick(name, kind, value, wording.theme.sentence(asked["options"][name], you=False))
    is_token = wording.theme.is_token(kind) and isinstance(value, list)
    is_order = isinstance(value, list) and len(set(value)) == len(value) > 0 and not is_token
    if isinstance(value, list) and is_order and not wording.theme.is_die(kind):
        return _Pick(name, kind, value, english.listed([wording.one(kind, v) for v in value]))
    return _Pick(name, kind, value, wording.value(kind, value))


def told(
    event: ChoiceEvent, effects: list[Effect], wording: Wording, goes_on: bool
) -> tuple[list[Clause], list[Effect]]:
    """The choice as a clause, or none if its effects say it all, and the effects left to tell.

    `goes_on` says that the seat makes another choice straight after it.
    """
    seat, asked = event["seat"], event["asked"]
    if event["passed"]:
        return ([] if asked["aside"] else [_pass(event, wording)]), effects
    picks = [_pick(event, *pair, wording) for pair in event.get("values", {}).items()]
    picks += _revealed(event, effects, wording)
    if asked["typed"] and event["action"] is None and picks:
        return [clause(seat, "write ", Phrase('"', picks[0].words, '"'))], _rest(
            seat, picks, effects, wording
        )
    if asked["ballot"] and picks:
        verb = "vote " if picks[0].kind == "Flag" else "vote for "
        return [clause(seat, verb, picks[0].words)], effects
    if event["action"] is not None:
        return _action(event, picks, effects, wording, goes_on)
    if not picks:
        return [clause(seat, "choose in secret")], effects
    pick = picks[0]
    if asked["tie"]:
        parts: tuple[str | Phrase, ...] = ("break the tie in favour of ", pick.words)
    elif answered := _answered(asked["question"], pick, seat):
        parts = answered
    elif pick.name not in asked["options"] and _is_evident(pick, effects):
        return [], effects
    else:
        parts = _bare(asked["question"], pick)
    return [Clause(seat, parts)], _rest(seat, picks, effects, wording)


def _pass(event: ChoiceEvent, wording: Wording) -> Clause:
    """An offer that takes several words to make is declined by name. Any other is passed on."""
    seat, order = event["seat"], english.imperative(tell(event["asked"]["label"]))
    if not order or len(order.split()) < _PARTICULAR or re.search(r"[,.:?(]|\bpass\b", order):
        return clause(seat, "pass")
    order = order if seat == wording.theme.me else english.of_another(order, False, True)
    return clause(seat, "decline to ", wording.theme.words(order))


def _revealed(event: ChoiceEvent, effects: list[Effect], wording: Wording) -> list[_Pick]:
    """A card that was chosen in secret, and then played for all to see."""
    kinds, known = event["asked"]["kinds"], event.get("values", {})
    unknown = [name for name in kinds if name not in known]
    move = next(iter(effects), None)
    if len(unknown) != 1 or not isinstance(move, Transfer) or move.drawn or move.count != 1:
        return []
    is_own = wording.owner(move.source) == event["seat"]
    if not (move.pieces and is_own and wording.store(move.source)["kind"] == kinds[unknown[0]]):
        return []
    return [_pick(event, unknown[0], move.pieces[0], wording)]


def _answered(question: str, pick: _Pick, seat: int) -> tuple[str | Phrase, ...] | None:
    """`Bet on which colour?` becomes `bet on green`."""
    opening = re.split(r"[?.:]", question)[0]
    if role := re.fullmatch(r"(?:Who|Which|What) (?:is|will be) (your .*|the .*)", opening):
        return "choose ", pick.words, f" as {role[1]}"
    order = english.order_asked(opening)
    if not order or not (gap := _GAP.search(order)):
        return None
    before, after, noun = order[: gap.start()], order[gap.end() :], (gap["noun"] or "").strip()
    after = f" {after}" if gap[0].endswith(" ") else after
    if gap["word"] == "whose":
        whose = Phrase("your") if pick.words.plain == "you" else Phrase(pick.words, "'s")
        return before, "your own" if pick.value == seat else whose, after
    if noun == "order" and isinstance(pick.value, list):
        return before, "this order: ", pick.words, after
    if gap["word"] == "where":
        return before, "at ", pick.words, after
    if gap[0].startswith("how") and type(pick.value) is int:
        return before, Phrase(english.amount(pick.value, noun).strip()), after
    if pick.kind == "Player" and pick.value == seat:
        return before, "yourself", after
    is_numbered = pick.words.plain.isdigit() and noun
    return before, Phrase(f"{noun} " if is_numbered else "", pick.words), after


def _bare(question: str, pick: _Pick) -> tuple[str | Phrase, ...]:
    name = spoken(pick.name)
    if pick.value == []:
        order = english.imperative(question.partition(" ")[0])
        return (f"{order or 'choose'} nothing",)
    if pick.kind == "Number" and isinstance(pick.value, int) and english.is_plural(name):
        return "choose ", Phrase(english.amount(pick.value, name))
    if name in english.VERBS and pick.kind == "Number":
        return f"{name} ", pick.words
    if len(name) <= 2 or isinstance(pick.value, list) or name == pick.kind.lower():
        return "choose ", Phrase(
            f"{name} " * (len(name) > 2 and pick.words.plain.isdigit()), pick.words
        )
    return "choose ", pick.words, " as ", Phrase(name)


def _named_in(effect: Effect) -> list[Item]:
    if isinstance(effect, Transfer):
        return [*(effect.pieces or ()), *effect.source["index"], *effect.target["index"]]
    if isinstance(effect, Change) and isinstance(effect.new, int) and effect.place["index"]:
        return [item for item in effect.place["index"] if isinstance(item, str)]
    return []


def _is_evident(pick: _Pick, effects: list[Effect]) -> bool:
    return pick.kind != "Number" and any(mentions(pick.value, _named_in(e)) for e in effects)


def _action(
    event: ChoiceEvent, picks: list[_Pick], effects: list[Effect], wording: Wording, goes_on: bool
) -> tuple[list[Clause], list[Effect]]:
    label = tell(event["asked"]["label"]) or spoken(event["action"] or "")
    order, seat = english.imperative(label), event["seat"]
    moved = [Counter(e.pieces or ()) for e in effects if isinstance(e, Transfer)]
    # Which way several pieces went is clearer from the move than from the label.
    picks = [p for p in picks if not (isinstance(p.value, list) and Counter(p.value) in moved)]
    picks = [
        p
        for p in picks
        if p.value != [] and (p.value != 0 or p.kind != "Number" or len(picks) == 1)
    ]
    parts: list[str | Phrase] = (
        [order] if order else ["choose ", Phrase('"', wording.theme.words(label), '"')]
    )
    is_plain = any(p.kind == "Number" or p.kind in wording.boards for p in picks)
    if order and picks and not (effects or is_plain or goes_on):  # it may yet come to nothing
        parts = [order if seat == wording.theme.me else english.of_another(order, False, True)]
        picks = [p for p in picks if p.kind != "Player" or not _fill(parts, p)]
        words = (wording.theme.words(part) if isinstance(part, str) else part for part in parts)
        parts = ["choose to ", Phrase(*words)]
    if (
        parts == [order]
        and not picks
        and (told_of := _with_it_named(order or "", effects, wording))
    ):
        parts, effects = told_of, []
    shown = [p for p in picks if not re.search(rf"(?<!\w){re.escape(p.words.plain)}(?!\w)", label)]
    left = [p for p in shown if p.kind in wording.boards or not _fill(parts, p)]
    cards = [
        p for p in left if p.kind in wording.cards - wording.boards and isinstance(p.value, str)
    ]
    bare = re.fullmatch(rf"(\w+ )an? {_NOUN}{{1,2}}|(\w+ )a face-(up|down) card", order or "")
    if bare and len(cards) == 1 and parts == [order] and not (order or "").startswith(_MAKING):
        parts = [bare[1] or bare[2], cards[0].words]
        left.remove(cards[0])
    spots = [p for p in left if p.kind in wording.boards and not isinstance(p.value, list)]
    if order and len(spots) == 2:
        route = [spots[0].value], [spots[1].value]
        for move in (e for e in effects if isinstance(e, Transfer) and " " not in order):
            if (move.source["index"], move.target["index"]) == route and move.pieces:
                parts += [" ", wording.value(wording.store(move.source)["kind"], move.pieces)]
        parts += [" from ", spots[0].words, " to ", spots[1].words]
    elif order and len(spots) == 1:
        if " " not in order and (piece := _placed(seat, spots[0], effects, wording)):
            parts.append(f" {'an' if piece[0] in 'aeiou' else 'a'} {piece}")
        parts += [" to " if has_word(spots[0].name, _GOALS) else " at ", spots[0].words]
    left = [p for p in left if not (order and p in spots and len(spots) <= 2)]
    is_one = len(left) == 1 and not isinstance(left[0].value, list)
    if (
        is_one
        and left[0].kind != "Number"
        and (len(parts) > 1 or left[0].kind == "Player")
        and " " in Phrase(*parts).plain
        and str(parts[0]).startswith(_GIVING)
        and " to " not in label
    ):
        parts = [f"{order} to "] if parts == [order] else [*parts, " to "]  # so a repeat shares it
        parts.append(left[0].words)
    elif parts == [order] and " " not in str(order) and left and all(map(_running, left)):
        parts += [Phrase(" ", _running(pick) or "") for pick in left]
    elif parts == [order] and " " not in str(order) and (done := _objects(order, left, wording)):
        parts = done
    elif aimed := _aimed(order or "", left, wording):
        parts.append(aimed)
    elif len(left) == 1 and (
        len(event["asked"]["kinds"]) == 1 or (is_one and left[0].kind != "Number")
    ):
        parts.append(Phrase(" (", left[0].words, ")"))
    elif left:
        named = [Phrase(f"{spoken(p.name)}: " * (len(p.name) > 2), p.words) for p in left]
        parts.append(Phrase(" (", joined(named, "; "), ")"))
    effects = [e for e in effects if not _is_in_label(e, label.lower(), seat, wording)]
    return [Clause(seat, tuple(parts))], _rest(seat, picks, effects, wording)


def _objects(verb: str | None, picks: list[_Pick], wording: Wording) -> list[str | Phrase]:
    """A bare verb and what it is done to: `sell tar`, `bribe Ann (amount: 2)`, `trade with Ann`."""
    if not picks or isinstance((first := picks[0]).value, list):
        return []
    if first.kind == "Player":
        link = " with " if verb in _WITH_SOMEONE else " " if verb in _TO_SOMEONE else ""
    else:
        link = " " * (first.kind in wording.pieces and verb in _TO_SOMETHING)
    rest = [Phrase(f"{spoken(p.name)}: " * (len(p.name) > 2), p.words) for p in picks[1:]]
    aside = Phrase(" (", joined(rest, "; "), ")") if rest else ""
    return [f"{verb}{link}", first.words, aside] if link else []


def _aimed(order: str, picks: list[_Pick], wording: Wording) -> Phrase | None:
    """A card and a player, as `(Crowbar on Ann)`, or `(Sabre to Ann)` if it is given."""
    link = " to " if order.startswith(_GIVING) else " on " if order.startswith(_USING) else ""
    cards = [pick.words for pick in picks if pick.kind in wording.cards]
    people = [pick.words for pick in picks if pick.kind == "Player"]
    is_pair = link and len(cards) == len(people) == 1 and len(picks) == 2
    return Phrase(" (", cards[0], link, people[0], ")") if is_pair else None


def _with_it_named(order: str, effects: list[Effect], wording: Wording) -> list[str | Phrase]:
    """`save it` becomes `save Tax Cut`, if all that it does is to move a card of one's own."""
    found, move = re.fullmatch(r"(\w+ )it( .*|)", order), effects[0] if len(effects) == 1 else None
    if not (found and isinstance(move, Transfer) and move.pieces and move.count == 1):
        return []
    card, holder = (
        wording.value(wording.store(move.source)["kind"], move.pieces),
        wording.owner(move.source),
    )
    is_kept = holder is not None and holder == wording.owner(move.target)
    return [found[1], card, found[2]] if is_kept and card.plain not in order else []


def _running(pick: _Pick) -> Phrase | None:
    """A parameter as words that can follow a verb: `12 dice`, `showing [6]` or `to Fiji`."""
    name = spoken(pick.name)
    if pick.kind == "Number" and isinstance(pick.value, int) and english.is_plural(name):
        return Phrase(english.amount(pick.value, name))
    is_link = re.fullmatch(rf"{english.PREPOSITIONS}|showing|using|keeping", name)
    return Phrase(name, " ", pick.words) if is_link else None


def _placed(seat: int, spot: _Pick, effects: list[Effect], wording: Wording) -> str:
    """What a seat has on a square once it has chosen that square, such as a `stone`."""
    changes = (e for e in effects if isinstance(e, Change) and e.place["index"] == [spot.value])
    mine = (e for e in changes if wording.store(e.place)["kind"] == "Player" and e.new == seat)
    return next((wording.label(e.place) for e in mine if e.place["name"] not in _HOLDERS), "")


def _is_in_label(effect: Effect, label: str, seat: int, wording: Wording) -> bool:
    """Whether the label already names an office or a state of the seat's, or all that it pays."""
    if isinstance(effect, Change):
        kind, name = (
            wording.store(effect.place)["kind"],
            label_of(wording.store(effect.place)).lower(),
        )
        if effect.new is True and wording.owner(effect.place) == seat:  # `sitting out`, `folded`
            state = re.fullmatch(r"(\w{3,}?)(\w?ing|e?d)( .*|)", name)
            return bool(state and label.startswith(state[1]) and state[3] in label)
        return (
            (kind, effect.new) == ("Player", seat) and not effect.place["index"] and name in label
        )
    if isinstance(effect, Transfer) and effect.pieces is None:  # "lays a card", and which is secret
        is_inward = wording.owner(effect.source) == seat == wording.owner(effect.target)
        return is_inward and effect.count == 1 and not effect.drawn and " a card" in label
    if (
        not isinstance(effect, Transfer)
        or not effect.pieces
        or wording.owner(effect.source) != seat
    ):
        return False
    kind, is_spent = (
        wording.store(effect.source)["kind"],
        wording.is_supply(effect.target) or wording.is_discards(effect.target),
    )
    counts = [(wording.theme.title(kind, p).lower(), n) for p, n in Counter(effect.pieces).items()]
    said = (
        rf"{n} {re.escape(t)}\b" if n > 1 else rf"(?<![2-9] )\b{re.escape(t)}\b" for t, n in counts
    )
    return is_spent and all(re.search(words, label) for words in said)


def _fill(parts: list[str | Phrase], pick: _Pick) -> bool:
    """Puts a value in place of the words for it, so that `play a card` becomes `play Gale`."""
    people = _PEOPLE if pick.kind == "Player" else ()
    nouns = "|".join(map(re.escape, (spoken(pick.name), pick.kind.lower(), *people)))
    for n, part in enumerate(parts):
        found = isinstance(part, str) and re.search(
            rf"\ban? {_NOUN}?\w*?(?:{nouns})(?![\w'])", part
        )
        if isinstance(part, str) and found and pick.kind not in ("Number", "Flag"):
            parts[n : n + 1] = [part[: found.start()], pick.words, part[found.end() :]]
            return True
    return False


def _rest(seat: int, picks: list[_Pick], effects: list[Effect], wording: Wording) -> list[Effect]:
    """The effects that do more than carry out the choice as it was told."""
    chosen = [item for pick in picks for item in items_of(pick.value)]
    seats = {
        seat,
        None,
        *(p.value for p in picks if p.kind == "Player" and isinstance(p.value, int)),
    }
    unmoved, rest = [Counter(items_of(pick.value)) for pick in picks], list[Effect]()
    has_placed = False
    for effect in effects:
        is_echo = False
        if isinstance(effect, Transfer):
            ends = (effect.source, effect.target)
            spots = [end["index"][0] for end in ends if wording.spot(end)]
            if effect.pieces and Counter(effect.pieces) in unmoved:
                unmoved.remove(Counter(effect.pieces))
                is_echo = all(wording.owner(end) in seats for end in ends)
                is_echo &= not spots or mentions(spots, chosen)
            elif wording.spot(effect.target) and effect.count == 1 and not has_placed:
                is_stock = (
                    len(spots) == 1
                    and wording.theme.owner(
                        wording.store(effect.target)["kind"], (effect.pieces or [None])[0]
                    )
                    is None
                )
                is_echo = has_placed = mentions(spots, chosen) and not is_stock
        elif isinstance(effect, Change) and not (
            gain(effect, wording) and wording.is_money(effect.place)
        ):
            new = items_of(effect.new)
            if wording.store(effect.place)["kind"] == "Player" and effect.new == seat:
                is_echo = bool(wording.spot(effect.place)) and not has_placed
                has_placed |= is_echo
            is_own = wording.owner(effect.place) in (seat, None) and not (
                gain(effect, wording) and effect.old
            )
            if is_own and not is_echo:
                added = list((Counter(new) - Counter(items_of(effect.old))).elements())
                taken = list((Counter(items_of(effect.old)) - Counter(new)).elements())
                is_echo = mentions(added or taken * isinstance(effect.new, list), chosen)
                is_echo |= effect.new == [] and mentions(effect.place["index"][1:], chosen)
            if wording.spot(effect.place) and isinstance(effect.old, str) and len(chosen) > 2:
                if effect.new is None:  # the piece that was chosen has become another
                    is_echo = effect.place["index"] == chosen[:1]
                elif is_echo:
                    rest.append(replace(effect, new=None))
        rest += [] if is_echo else [effect]
    return rest

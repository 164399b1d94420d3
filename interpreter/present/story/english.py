"""The grammar that the story needs: verbs that agree, plurals, lists and "you"."""

from __future__ import annotations

import re
from collections.abc import Sequence

from ...base.plurals import with_s
from ...base.text import capitalised
from ...machine.data import Part
from ..phrase import Phrase

# A label that starts with none of these is quoted, and not made into a sentence.
VERBS = frozenset(
    """abandon abstain accept accuse acquire activate add adopt advance agree aim announce
    answer appoint approve arrest ask assign attack auction back ban bank barter bet bid block
    bluff borrow break bribe bring build burn bury buy call campaign cancel capture carry cash cast
    castle catch challenge change charge check choose claim clear climb close collect come
    commit complete concede continue convert copy cover craft cross cut deal decide declare
    decline defend deliver demand deploy deposit destroy dig discard ditch divide do donate double
    doubt draft draw drift drive drop eat elect end enter equip escape exchange expand explore feed
    fight file fill find finish fire fish flee flip fly fold follow force found gain gather get
    give go grow guard guess hang harvest heal hide hire hit hold hunt ignore improve inspect
    invest join jump keep kill knock land launch lay lead leave lend let lift load lock look
    lose lower make march mark meld mine move muster name nominate object offer open order pass
    pay peek pick place plant play pledge point post pray press produce promise promote propose
    protect pull push put raid raise recruit redeal refile refill refuse reject release remove
    repair repay replace reroll rescue research reserve resign rest retire retreat return reveal
    ride rob roll rotate row run sacrifice sail save say score scout search see select sell send
    set settle share shoot show shuffle sit skip slide spend split stack stake stand start stay
    steal steer step stick stop store strike summon support surrender swap swim switch take talk
    tell throw trade train trash travel try turn twist unload upgrade use veto visit vote wager
    wait walk win withdraw work write
    arrange become grab help rearrange recall rejoin scrap stash stow wield""".split()  # noqa: SIM905
)
PREPOSITIONS = "about|against|as|at|by|for|from|in|into|of|off|on|onto|over|to|under|with"
_IRREGULAR = {"are": "is", "have": "has", "were": "was"}
_PUTTINGS = {"bid": "bid", "deposit": "deposit", "laid": "lay", "shown": "show", "stash": "stash"}
_UNCHANGING = frozenset(
    """and bet bid bought broke built came can cannot cast caught chose could did drew fell found
    gave got had held hit kept led left lost made may met must paid put ran said sat saw sent set
    should sold spent stole stood threw took went will won would wrote""".split()  # noqa: SIM905
)
_LATER_VERB = re.compile(r"((?:\band|\bor|\bthen|\bbut|,) )(?!(?:and|or|then|but)\b)([a-z]+)\b")
_QUESTION = re.compile(
    r"(?P<gap>(?:Which|What|Whom|Whose|Where|How many|How much)\b.*?) "
    r"(?:(?:do|would) you (?:like|want|wish) to|do you) (?P<rest>[a-z].*)"
)
_OPENS_CLAUSE = re.compile(r"(^|[.!?:;,] |\b(and|because|but|if|so|that|then|when|while) )$")


def third_person(verb: str) -> str:
    """`carry` becomes `carries`."""
    return _IRREGULAR.get(verb) or with_s(verb)


_BASES = {third_person(verb): verb for verb in (*VERBS, *_IRREGULAR)}


def _base(verb: str) -> str:
    return _BASES.get(verb) or re.sub(r"(?<=ss|sh|ch)es$|(?<=x)es$|s$", "", _ies(verb))


def _ies(word: str) -> str:
    return re.sub(r"(?<=..)ies$", "ys", word)


def verb_of(participle: str) -> str | None:
    """What is done to put something in a zone of this name: `played` gives `play`."""
    stems = (participle[:-1], participle[:-2], participle[:-3], _ies(f"{participle[:-1]}s")[:-1])
    known = (stem for stem in stems if participle.endswith("ed") and stem in VERBS)
    return _PUTTINGS.get(participle) or next(known, None)


def is_plural(noun: str) -> bool:
    """A guess, from its ending."""
    return bool(re.search(r"[^asui]s$|^dice$", noun))


def counted(count: int, noun: str) -> str:
    """`1 card` or `2 cards`, from a singular."""
    return f"{count:,} {noun if count == 1 or noun.endswith('s') else with_s(noun)}"


def amount(count: int, name: str) -> str:
    """`1 point`, `2 points` or `2 gold`, from the name of a total."""
    if count == 1 and name == "dice":
        return "1 die"
    return f"{count:,} {_base(name) if count == 1 and is_plural(name) else name}"


def imperative(label: str) -> str | None:
    """A label as the start of a clause, if it is an order such as `Draw a card`."""
    first = re.match(r"[A-Za-z]+(?= |$|[,.?!:])", label)
    if not first or first[0].lower() not in VERBS or re.search(r"\b([Yy]ou|I|my|me)\b", label):
        return None
    return first[0].lower() + label[first.end() :].rstrip(".?!:")


def order_asked(question: str) -> str | None:
    """`Which tile do you take` becomes `take which tile`."""
    found = _QUESTION.fullmatch(question)
    if not found or found["rest"].partition(" ")[0] in ("be", "have", "think", "like", "want"):
        return imperative(question)
    return f"{found['rest']} {found['gap'][0].lower()}{found['gap'][1:]}"


def of_another(words: str, opens: bool, plural: bool) -> str:
    """Words that were addressed to "you", said of someone else. `opens` if a verb is first."""
    words = re.sub(r"\byour\b", "their", re.sub(r"\byourself\b", "themselves", words))
    if plural:
        return words
    words = _LATER_VERB.sub(lambda m: m[1] + (with_s(m[2]) if m[2] in VERBS else m[2]), words)
    return re.sub(r"^[a-z]+", lambda m: third_person(m[0]), words) if opens else words


def addressed(parts: Sequence[Part], me: int | None) -> list[Part]:
    """A rulebook's sentence with "you" for seat `me`, wherever its verbs can be made to agree."""
    told, before, is_subject = list(parts), "", False
    for n, part in enumerate(told):
        after = str(told[n + 1]) if n + 1 < len(told) else ""
        if isinstance(part, str):
            if is_subject:
                own, *rest = re.split(r"([.!?;:].*)", part, maxsplit=1)
                own = _LATER_VERB.sub(lambda m: m[1] + _BASES.get(m[2], m[2]), own)
                told[n], is_subject = "".join([re.sub(r"\btheir\b", "your", own), *rest]), not rest
            before += part
            continue
        is_subject &= not _OPENS_CLAUSE.search(before)
        word, found = "", re.match(r" ((?:\w+ly |also |now |still )?)([a-z]+)", after)
        is_object = n > 0 and not _OPENS_CLAUSE.search(before) and not after.startswith("'s")
        if is_object and part == parts[0] and isinstance(part, int):
            word = "yourself" if part == me else "themselves"
        elif n and part == parts[0] and isinstance(part, int) and after.startswith("'s"):
            word, told[n + 1] = "your own" if part == me else "their own", after[2:]
        elif me is None or part != me:
            word = "your" if not isinstance(part, int) and part[0] == me else ""
        elif after.startswith("'s"):
            word, told[n + 1] = "your", after[2:]
        elif not (_OPENS_CLAUSE.search(before) and found):
            last = before.split()[-1].lower() if before.strip() else ""
            known = re.fullmatch(rf"{PREPOSITIONS}|and|is|.*[:,]", last) or last in _BASES
            word = "you" if known or after.startswith(",") else ""
        elif found[2].endswith("s") and not re.fullmatch(PREPOSITIONS, found[2]):
            word, is_subject = "you", True
            told[n + 1] = f" {found[1]}{_base(found[2])}{after[found.end() :]}"
        elif found[2].endswith("ed") or found[2] in _UNCHANGING or found[2] in VERBS:
            word, is_subject = "you", True
        if word:
            opens = not before or before.endswith((". ", "! ", "? "))
            told[n] = capitalised(word) if opens else word
        before += "someone"
    return told


def first_sentence(prose: str) -> str:
    """The start of some prose, as far as its first full stop."""
    return re.split(r"(?<=[.!?])\s", prose)[0]


def listed(phrases: Sequence[Phrase], last: str = " and ") -> Phrase:
    """`a, b and c`."""
    parts: list[str | Phrase] = []
    for n, phrase in enumerate(phrases):
        parts += ["" if n == 0 else last if n == len(phrases) - 1 else ", ", phrase]
    return Phrase(*parts)


def sentence(*parts: str | Phrase) -> Phrase:
    """The parts, with a capital and a full stop."""
    whole = Phrase(*parts)
    (first, style), *rest = whole.runs or [("", "")]
    is_square = re.match(r"[a-z]\d", first)
    stop = "" if whole.plain.endswith((".", "!", "?")) else "."
    return Phrase((first if is_square else capitalised(first), style), *rest, stop)

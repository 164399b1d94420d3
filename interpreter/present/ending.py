"""The end of a game, told to one seat: who won and why, where the points came from, the secrets."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

from ..machine.data import ViewData
from ..model.tree import NATURAL_END
from .data import Criterion, Outcome, Snapshot
from .phrase import FAINT, GOOD, Phrase, joined
from .scene import Scene, SceneCell
from .story import english
from .teams import teams_of
from .theme import Theme, spoken

_NOTHING = Outcome(zones=[], variables=[], ranking=[], history=[])  # from a host of release 1
_MOST_SHOWN = 8  # pieces, in a secret that is nobody's


class Standing(NamedTuple):
    """One seat's line in the result."""

    seat: int
    team: str
    score: int
    has_won: bool
    history: list[int]  # its score over time; empty if the scores never moved before the end


@dataclass(frozen=True)
class Ending:
    """All that the last page says."""

    verdict: Phrase
    reasons: list[Phrase]
    standings: list[Standing]  # winners first, and then by score
    has_scores: bool  # False if a score says no more than who won
    sources: list[tuple[str, list[int]]]  # of the points, each with a figure for every standing
    secrets: list[tuple[Phrase, Phrase]]  # whose, and what
    rules: list[Phrase]  # the rulebook's own words on this ending, scoring and winning


def laid_open(snapshot: Snapshot) -> ViewData:
    """The snapshot's view. Once the game is over, it has every secret."""
    view, outcome = snapshot["view"], snapshot.get("outcome")
    if not (view["over"] and outcome):
        return view
    zones = {(z["name"], *z["index"]): z for z in (*view["zones"], *outcome["zones"])}
    variables = {(v["name"], *v["index"]): v for v in (*view["variables"], *outcome["variables"])}
    return {**view, "zones": [*zones.values()], "variables": [*variables.values()]}


def ending_of(theme: Theme, snapshot: Snapshot) -> Ending:
    """For a snapshot of a game that is over."""
    view, outcome = snapshot["view"], snapshot.get("outcome") or _NOTHING
    scene, scores, winners = Scene(theme, view), view["scores"] or (), view["winners"]
    history = outcome["history"]
    has_moved = any(len(set(own[:-1])) > 1 for own in history)
    standings = [
        Standing(s, teams_of(scene, s), scores[s], s in winners, history[s] if has_moved else [])
        for s in sorted(range(len(scores)), key=lambda seat: (seat not in winners, -scores[seat]))
    ]
    is_mark = all(
        score == 1 if s in winners else score in (0, -1) for s, score in enumerate(scores)
    )
    has_scores = has_moved or not is_mark
    why = "" if view["ending"] == NATURAL_END else view["ending"]
    reasons = [english.sentence(theme.words(why))] if why else []
    by_score = [Criterion(label="score", most=True, values=list(scores))] * has_scores
    reasons += _ranked(theme, view, outcome["ranking"] or by_score)
    if theme.me is not None and theme.me not in winners and (team := teams_of(scene, theme.me)):
        reasons.append(Phrase(f"You were on team {team}."))
    prose, outline = theme.description["help"], theme.description.get("outline")
    when = outline.get("ending_prose", {}).get(why or "") if outline else None
    rules = [when and english.first_sentence(when), prose.get("score"), prose.get("winners")]
    return Ending(
        verdict(theme, view),
        reasons,
        standings,
        has_scores,
        _sources(view, [standing.seat for standing in standings]),
        _secrets(theme, view, outcome),
        [theme.words(words) for words in rules if words],
    )


def verdict(theme: Theme, view: ViewData) -> Phrase:
    """Who won, in a sentence."""
    winners, won = view["winners"], f"bold {GOOD}"
    names = [theme.one("Player", seat) for seat in winners]
    teams, players = view.get("teams", {}), len(view["scores"] or ())
    if players == 1 and not winners:
        return Phrase("You lose." if theme.me == 0 else "The game wins.", style="bold")
    if any(len(seats) == players > 1 for seats in teams.values()) and len(winners) in (0, players):
        who = "Everyone" if theme.me is None else "You all"
        said = f"{who} {'win' if winners else 'lose'}{'s' * (theme.me is None)}"
        return Phrase(f"{said}!", style=won) if winners else Phrase(f"{said}.", style="bold")
    if not winners:
        return Phrase("Nobody wins.", style="bold")
    for name in (name for name, seats in teams.items() if list(seats) == list(winners)):
        if theme.me in winners:
            return Phrase(f"Your team, {spoken(name)}, wins!", style=won)
        return Phrase(f"Team {spoken(name)} wins: ", joined(names), ".", style="bold")
    if list(winners) == [theme.me]:
        return Phrase("You win!", style=won)
    if len(names) == 1:
        return Phrase(names[0], " wins.", style="bold")
    return Phrase(english.listed(names), " share the win.", style="bold")


def _ranked(theme: Theme, view: ViewData, ranking: list[Criterion]) -> list[Phrase]:
    """How the ranking narrows the field, if it does lead to those who won."""
    field, said = list(range(len(view["scores"] or ()))), list[Phrase]()

    def names(seats: list[int]) -> Phrase:
        return english.listed(
            [theme.sentence(["", seat]) if seat != theme.me else Phrase("you") for seat in seats]
        )

    for criterion in ranking if len(field) > 1 else ():
        label, values = (
            theme.words(theme.label(criterion["label"].replace(" ", "_")) or "of what counts"),
            criterion["values"],
        )
        best = (max if criterion["most"] else min)(values[seat] for seat in field)
        leaders = [seat for seat in field if values[seat] == best]
        rest = sorted(
            set(field) - set(leaders), key=lambda s: (s != theme.me, abs(values[s] - best))
        )
        is_side = any(list(seats) == leaders for seats in view.get("teams", {}).values())
        is_tie = len(leaders) > 1 and not is_side
        top = ("highest" if criterion["most"] else "lowest") if label.plain == "score" else ""
        top = top or ("most" if criterion["most"] else "fewest")
        verb = "have" if len(leaders) > 1 or leaders == [theme.me] else "has"
        lead = f" {'tie for' if is_tie else verb} the {top} "
        whose = theme.sentence([(rest[0],)]) if rest else Phrase()
        whose = Phrase("your") if rest[:1] == [theme.me] else whose
        against = Phrase(", to ", whose, f" {values[rest[0]]:,}") if rest else ""
        words = Phrase(names(leaders), lead, label, f": {best:,}", against)
        said.append(english.sentence("Tie-break: " * bool(said), words))
        field = leaders
        if not is_tie:
            break
    is_for_all = any(
        len(seats) == len(view["scores"] or ()) for seats in view.get("teams", {}).values()
    )
    return said if field == list(view["winners"]) and not is_for_all else []


def _sources(view: ViewData, seats: list[int]) -> list[tuple[str, list[int]]]:
    totals: dict[str, Counter[int]] = {}
    for seat, parts in enumerate(view["score_parts"]):
        for label, points in parts:
            totals.setdefault(spoken(label), Counter())[seat] += points
    rows = [(label, [by_seat[seat] for seat in seats]) for label, by_seat in totals.items()]
    rows = [(label, points) for label, points in rows if any(points)]
    return rows if len(rows) > 1 else []


def _secrets(theme: Theme, view: ViewData, outcome: Outcome) -> list[tuple[Phrase, Phrase]]:
    """Decks and heaps are left to the whole table."""
    scene = Scene(theme, {**view, "zones": outcome["zones"], "variables": outcome["variables"]})
    cells = [cell for cell in scene.cells if not cell.is_blank and not cell.is_spent]

    def facts(held: list[SceneCell], skip: int) -> Phrase:
        rows = (Phrase(f"{name}: ", what) for name, what in scene.rows(held, skip))
        # Such as a goal or a role, and not one pile of several.
        lone = [cell for cell in held if len(cell.values) == 1 and len(cell.index) == skip]
        texts = [
            text for cell in lone[:1] if (text := theme.hint(cell.kind, cell.values[0], "text"))
        ]
        return joined([joined(rows, " · "), *(Phrase(text, style=FAINT) for text in texts)], "\n")

    common = [
        cell
        for store in scene.by_store([cell for cell in cells if cell.owner is None])
        if store[0].store["shape"] != "deck" and sum(len(c.values) for c in store) <= _MOST_SHOWN
        for cell in store
    ]
    owners = {cell.owner for cell in cells if cell.owner is not None}
    seats = sorted(owners, key=lambda s: (s not in view["winners"], s))  # theirs may say why
    found = [(theme.one("Player", s), facts([c for c in cells if c.owner == s], 1)) for s in seats]
    return found + [(Phrase("The table"), facts(common, 0))] * bool(common)

"""A game's story, for tests."""

from rulewright.present.story.narrator import Narrator
from rulewright.present.theme import Theme
from rulewright.terminal.render.log import log_lines


def theme_of(state, seat):
    theme = Theme(state.game.description)
    theme.me = seat
    return theme


def events_of(state, seat):
    view = state.open_view() if seat is None else state.view(seat)
    return [event.to_data() for event in view.events]


def entries_of(state, seat=0, level="story"):
    return Narrator(theme_of(state, seat), level).tell(events_of(state, seat))


def lines_of(state, seat=0, level="story"):
    return [line.plain for line in log_lines(entries_of(state, seat, level))]

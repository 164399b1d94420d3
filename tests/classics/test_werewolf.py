"""A night in Werewolf gives nothing away: games that differ only in secrets give the same Views."""

from itertools import permutations

from support.games import loaded

VILLAGER, PREY = 0, 6
CASTS = [cast for cast in permutations(range(1, 6), 3) if cast[0] < cast[1]]  # wolf, wolf, seer


def dealt(wolf, other_wolf, seer):
    state = loaded("werewolf", 7).start(seed=0, chance="manual")
    for seat in range(7):
        state.resolve({wolf: "wolf", other_wolf: "wolf", seer: "seer"}.get(seat, "villager"))
    return state


def night(cast, watcher, looked_at):
    """What one seat is shown after each answer, up to the next day's vote."""
    state = dealt(*cast)
    views = [state.view(watcher).to_json()]
    for seat in range(7):
        assert seat in state.waiting
        target = PREY if seat in cast[:2] else looked_at
        state.apply(seat, target if seat in cast else next(iter(state.decision(seat).values())))
        views.append(state.view(watcher).to_json())
    state.resolve(3)  # the door
    assert state.waiting == (0, 1, 2, 3, 4, 5)
    return (*views, state.view(watcher).to_json())


def test_a_villager_sees_the_same_night_whoever_the_wolves_and_the_seer_are():
    nights = {night(cast, VILLAGER, seen) for cast in CASTS for seen in (VILLAGER, cast[0])}
    assert len(CASTS) == 30 and len(nights) == 1


def test_a_wolf_knows_the_pack_and_cannot_find_the_seer():
    assert len({night((1, 2, seer), 1, seen) for seer in (3, 4, 5) for seen in (0, 1)}) == 1
    assert night((1, 2, 4), 1, 0)[0] != night((1, 3, 4), 1, 0)[0]


def test_the_seer_learns_one_role_and_no_more():
    assert night((1, 2, 5), 5, 1) == night((1, 3, 5), 5, 1)
    wolf, villager = night((1, 2, 5), 5, 1), night((2, 3, 5), 5, 1)
    assert wolf[0] == villager[0] and wolf[-1] != villager[-1]

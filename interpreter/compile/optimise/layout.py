"""Finishes a program: joins up small regions, finds which locals are live, and assigns slots."""

from __future__ import annotations

from collections import Counter

from ...model.expr import Const, Expr, Local, free_locals
from .. import ir

_DEEPEST_JOINED = 8


def successors(site: ir.Site) -> list[ir.Label]:
    """The labels where play may go on after a halt."""
    match site:
        case ir.Question():
            targets = [action.target for action in site.actions]
            return targets if site.otherwise is None else [*targets, site.otherwise]
        case ir.Chance() | ir.Scripted():
            return [site.next]
        case ir.Fork() if site.cover is not None:
            return [site.head, site.cover]
        case ir.Fork() | ir.Join():
            return [site.head]
    return []


def functions_of(site: ir.Site) -> list[ir.Function]:
    """The functions that may be called while the machine waits at a site."""
    if isinstance(site, ir.Fork):
        return [part for _, index in site.touched for part in index if part]
    if not isinstance(site, ir.Question):
        return []
    found = [site.sample, *site.prompt, *([site.answerable] if site.answerable else [])]
    if site.timer:
        found += [site.timer.announce, *([site.timer.default] if site.timer.default else [])]
    for action in site.actions:
        found += [
            action.attempt,
            action.legal,
            *action.label,
            *(value for pick in action.picks for value in pick.label),
            *(test for _, test in action.conditions),
        ]
        for pick in action.picks:
            found += [pick.written_order]
            found += [pick.options, pick.low, pick.high, pick.test, pick.viable, pick.attempt]
    return found


def _set_by(site: ir.Site) -> set[Local]:
    if isinstance(site, ir.Question):
        return {pick.local for action in site.actions for pick in action.picks}
    if isinstance(site, ir.Fork) and site.covered:
        return {site.covered}
    return {site.into} if isinstance(site, ir.Chance) else set()


def _read_by(site: ir.Site) -> set[Local]:
    found: set[Local] = set()
    for function in functions_of(site):
        read, own = set[Local](), set[Local]()
        for step in ir.instructions_in(function.code):
            read.update(*map(free_locals, ir.expressions_of(step)))
            if isinstance(step, ir.Assign) and isinstance(step.target, Local):
                own.add(step.target)
            elif isinstance(step, ir.For):
                own.add(step.item)
        found |= read - own
    match site:
        case ir.Question():
            found |= {site.seat, *([site.timer.left] if site.timer else [])}
        case ir.Chance():
            found |= free_locals(site.options)
        case ir.Fork():
            found = (found - {site.seat}) | {site.pending, *([site.within] if site.within else [])}
        case ir.Scripted():
            found.update(site.values)
    return found - _set_by(site)


def finish(program: ir.Program) -> None:
    """Completes a lowered program in place, so that a back end can run it."""
    _join_regions(program)
    for code in (*program.regions.values(), *(function.code for function in program.functions)):
        for step in ir.instructions_in(code):
            if isinstance(step, ir.Emit):
                step.notice.number = len(program.notices)
                program.notices.append(step.notice)
    liveness = _Liveness(program)
    for store in program.stores:
        program.base[store] = len(program.initial)
        program.initial += map(store.start, range(store.cells))
    program.first_local = len(program.initial)
    lasting: set[Local] = set().union(*liveness.at.values())
    for site in program.sites:
        lasting |= liveness.at_site(site) | _set_by(site)
        lasting |= {site.seat} if isinstance(site, ir.Fork) else set()
    for local in (*_in_order_of_mention(program), *sorted(lasting, key=lambda local: local.name)):
        if local in lasting and local not in program.slots:
            program.slots[local] = len(program.initial)
            program.initial.append(() if local.type.many else 0)
    for site in program.sites:
        site.live = tuple(sorted(liveness.at_site(site), key=program.slots.__getitem__))
    for label, caller in program.callers.items():
        waiting = liveness.at.get(label, set()) - liveness.results
        caller.live = tuple(sorted(waiting, key=program.slots.__getitem__))


def _in_order_of_mention(program: ir.Program) -> list[Local]:
    """Slots are numbered in a fixed order, so that every process lays a state out alike."""
    mentioned: list[Expr] = []
    for code in program.regions.values():
        for step in ir.instructions_in(code):
            mentioned += [step.target] if isinstance(step, ir.Assign) else []
            mentioned += [step.item] if isinstance(step, ir.For) else []
    for site in program.sites:
        if isinstance(site, ir.Question):
            mentioned += [pick.local for action in site.actions for pick in action.picks]
        elif isinstance(site, ir.Chance):
            mentioned.append(site.into)
    mentioned += [s.covered for s in program.sites if isinstance(s, ir.Fork) and s.covered]
    return [local for local in mentioned if isinstance(local, Local)]


def _join_regions(program: ir.Program) -> None:
    """Drops regions that nothing reaches, and writes those with one way in at that place."""
    regions, ways_in = program.regions, Counter[ir.Label]()
    entries = [program.finale, *(program.examples or [program.start])]
    waiting, pinned, sites = list(entries), set(entries), []
    reached = set(entries)
    while waiting:
        for step in ir.instructions_in(regions[waiting.pop()]):
            onward: list[ir.Label] = []
            if isinstance(step, ir.Goto):
                ways_in[step.label] += 1
                onward = [step.label] if step.back is None else [step.label, step.back]
                pinned.update([] if step.back is None else onward)
            elif isinstance(step, ir.Halt):
                sites.append(step.site)
                pinned.update(onward := successors(step.site))
            elif isinstance(step, ir.Assign) and step.target in program.returns:
                assert isinstance(step.value, Const) and isinstance(step.value.value, int)
                pinned.update(onward := [step.value.value])
            waiting += [label for label in dict.fromkeys(onward) if label not in reached]
            reached.update(onward)
    program.sites = sorted(set(sites), key=lambda site: site.number)
    for number, site in enumerate(program.sites):
        site.number = number
    kept: dict[ir.Label, ir.Code] = {}
    waiting = sorted(pinned, reverse=True)

    def join(code: ir.Code, depth: int) -> None:
        place = 0
        while place < len(code):
            step = code[place]
            if isinstance(step, ir.Goto):
                if (
                    ways_in[step.label] == 1
                    and step.label not in pinned
                    and depth < _DEEPEST_JOINED
                ):
                    code[place:] = regions[step.label]
                    continue
                waiting.append(step.label)
            for block in ir.blocks_of(step):
                join(block, depth + 1 if isinstance(step, ir.If) else _DEEPEST_JOINED)
            place += 1

    while waiting:
        if (label := waiting.pop()) not in kept:
            join(kept.setdefault(label, regions[label]), 0)
    program.regions = dict(sorted(kept.items()))


class _Liveness:
    """Which locals may be read before they are set again, from each label."""

    def __init__(self, program: ir.Program) -> None:
        self.at: dict[ir.Label, set[Local]] = {label: set() for label in program.regions}
        self.results: set[Local] = set()
        self._reads: dict[object, set[Local]] = {}
        changed = True
        while changed:
            changed = False
            for label in reversed(program.regions):
                live = self._before(program.regions[label], set(), set())
                changed |= live != self.at[label]
                self.at[label] = live

    def at_site(self, site: ir.Site) -> set[Local]:
        if site not in self._reads:
            self._reads[site] = _read_by(site)
        later = set[Local]().union(*(self.at[label] for label in successors(site)))
        return self._reads[site] | (later - _set_by(site))

    def _before(self, code: ir.Code, after: set[Local], after_loop: set[Local]) -> set[Local]:
        live = set(after)
        for step in reversed(code):
            match step:
                case ir.Assign(target=Local() as local):
                    live.discard(local)
                case ir.If() | ir.Traced():
                    ways = [self._before(block, live, after_loop) for block in ir.blocks_of(step)]
                    live = (live if isinstance(step, ir.Traced) else set[Local]()).union(*ways)
                case ir.For():
                    live |= self._before(step.body, set(), live) - {step.item}
                case ir.Forever():
                    live = self._before(step.body, set(), live)
                case ir.Break():
                    live = set(after_loop)
                case ir.Goto():
                    self.results.update([step.result] if step.result else [])
                    waiting = set() if step.back is None else self.at[step.back]
                    live = self.at[step.label] | {
                        local for local in waiting if local is not step.result
                    }
                case ir.Resume():
                    live = set()
                case ir.Halt():
                    live = self.at_site(step.site)
            if step not in self._reads:
                self._reads[step] = set[Local]().union(*map(free_locals, ir.expressions_of(step)))
            live |= self._reads[step]
        return live

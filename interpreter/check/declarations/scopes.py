"""Gathers the declarations of a rulebook, its variants and its modules into scopes."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence

from ...base import limits
from ...base.diagnostics import Diagnostic, RulebookError, did_you_mean, mistake
from ...loading.bundle import Bundle, Document
from ...loading.tables.reading import Table
from ...model.expr import Store
from ...model.types import NUMBER, Kind, Member, Type
from ...syntax import nodes as ast
from ..bodies.writing import anyone_writes
from ..context import BROKEN, Board, Change, Checker, Context, Definition, Place, Scope
from ..settings import Setting, declare_options
from . import boards, charts, copies, grid_parts, grids, kinds, member_settings, stores
from .declared_types import written_bounds

SPECIAL = ("setup", "play", "score", "winners", "estimate")


def documents(layers: Sequence[Document]) -> list[Document]:
    """These files and their modules, with each module before the files that use it."""
    found: dict[Document, None] = {}

    def visit(document: Document) -> None:
        if document not in found:
            for module in document.uses:
                visit(module)
            found[document] = None

    for layer in layers:
        visit(layer)
    return list(found)


def _fixed_members(kind: Kind, node: ast.Node) -> RulebookError:
    return mistake("wrong-change", node.span, f"{kind} has fixed members.", "Remove this.")


class Declarer:
    """Declares a game's names. It makes several passes, so their order rarely matters."""

    def __init__(
        self,
        bundle: Bundle,
        players: int,
        options: Mapping[str, Setting],
        unhidden: frozenset[str] = frozenset(),
    ) -> None:
        player = Kind("Player")
        for seat in range(1, players + 1):
            player.add(Member(f"player_{seat}", f"Player {seat}"))
        self.checker = checker = Checker(player, unhidden=unhidden)
        self.game, self.documents = Scope(is_module=False), documents(bundle.layers)
        self.span = bundle.header.span
        if anyone_writes(self.documents):
            checker.fold_texts()
        declare_options(bundle.header, options, self.game)
        for document in self.documents:
            scope = self.game if document in bundle.layers else Scope(is_module=True)
            checker.scopes[document] = scope
            scope.uses += [
                checker.scopes[m] for m in document.uses if checker.scopes[m] not in scope.uses
            ]
        self.tables: dict[ast.Table | None, Table] = {
            node: table for d in self.documents for node, table in d.tables.items()
        }
        self.kinds: dict[ast.Node, Kind] = {}
        self.holders: dict[ast.Grid, ast.Name] = {}  # of the boards under `each`
        self.bounds: dict[Kind, kinds.Bounds] = {}
        self.stores: list[tuple[Store, ast.Store, Context]] = []

    def _visit(self, *passes: Callable[[ast.Node, Context], None]) -> None:
        for visit in passes:
            for document in self.documents:
                cx = Context(self.checker, self.checker.scopes[document])
                for node in self._with_own_boards(document):
                    with self.checker.recovering():
                        visit(node, cx)

    def run(self, attributes: Mapping[str, object]) -> dict[str, Setting]:
        """Declares everything. Mistakes are left in the checker's diagnostics.

        `attributes` are settings such as `witch.cost`. They are given back in standard form.
        """
        naming = (self._name_kind, self._name_routine, self._name_members, self._grid_parts)
        shaping = (self._doubt_members, self._combine, self._remove, self._finish_grid)
        self._visit(*naming, *shaping, self._gather_changes, self._read_attributes)
        changed: dict[str, Setting] = {}
        if not (self.checker.diagnostics or self.checker.gaps):
            with self.checker.recovering():
                cx = Context(self.checker, self.game)
                changed = member_settings.apply(attributes, self.span, self.bounds, cx)
        self._visit(self._board, self._chart, self._declare_stores, stores.change_range)
        for store, node, cx in self.stores:
            with self.checker.recovering():
                stores.complete(store, node, cx)
        for state in filter(None, (kind.copy_state for kind in self.checker.kinds)):
            with self.checker.recovering():
                copies.number(state, self.checker)
        return changed

    def _with_own_boards(self, document: Document) -> Iterator[ast.Node]:
        """Its declarations, with each board that stands under `each` as one more."""
        for node in document.declarations:
            for part in node.stores if isinstance(node, ast.Each) else ():
                if isinstance(part, ast.Grid) and isinstance(node, ast.Each):
                    self.holders[part] = node.kind
                    yield part
            yield node

    def _name_kind(self, node: ast.Node, cx: Context) -> None:
        if not isinstance(node, ast.Kind | ast.Grid):
            return
        name = node.name if isinstance(node, ast.Kind) else node.kind
        if isinstance(self.checker.builtins.get(name.text), Kind):
            hint = "Choose another name. To give players things, write `each player has:`."
            raise mistake("duplicate-name", name.span, f"`{name.text}` is built in.", hint)
        if len(self.checker.kinds) >= limits.KINDS:
            message = f"The game has more than {limits.KINDS} kinds."
            self.checker.give_up("too-much-data", name.span, message, "Merge some of them.")
        kind = Kind(name.text, node.span)
        cx.scope.declare(name.text, name.span, kind)
        cx.scope.kinds.append(kind)
        self.checker.kinds.append(kind)
        self.kinds[node] = kind

    def definition(
        self, node: ast.Routine | ast.Section | ast.Team, scope: Scope, owner: Kind | None = None
    ) -> Definition:
        """Registers a rule, a phase or a section such as `play`, without checking its body."""
        is_rule = not isinstance(node, ast.Phase | ast.Setup | ast.Play)
        made = Definition(node.rule, node.span, is_rule, scope, node.body, owner=owner)
        if isinstance(node, ast.Routine):
            made.name, made.parameters, made.gives = node.name.text, node.parameters, node.gives
            if node.nesting:
                depth = int(node.nesting.depth.text)
                made.nests = min(depth, limits.NESTING)
                if not 1 <= depth <= limits.NESTING:
                    message = f"Nesting goes from 1 up to {limits.NESTING}."
                    hint = "Use a loop for more."
                    self.checker.report(
                        Diagnostic("nests-too-deep", message, hint, node.nesting.span)
                    )
        elif isinstance(node, ast.Score | ast.Estimate):
            span, made.gives = node.player.span, NUMBER
            made.parameters = (ast.Parameter(span, node.player, (), ast.Name(span, "Player")),)
        elif isinstance(node, ast.Winners | ast.Team):
            made.name = node.name.text if isinstance(node, ast.Team) else made.name
            made.gives = Type(self.checker.player, many=True)
        self.checker.definitions.append(made)
        return made

    def add_special(self, node: ast.Section, scope: Scope) -> None:
        """Declares a section such as `play` or `score`, of which a game has only one."""
        if node.rule in self.checker.builtins:
            raise mistake(
                "duplicate-name",
                node.span,
                f"The game already has its `{node.rule}`.",
                f"Keep one. A variant alters it with `change {node.rule}`.",
            )
        self.checker.builtins[node.rule] = self.definition(node, scope)

    def _name_routine(self, node: ast.Node, cx: Context) -> None:
        if isinstance(node, ast.Section):
            self.add_special(node, cx.scope)
        elif isinstance(node, ast.Routine):
            cx.scope.declare(node.name.text, node.name.span, self.definition(node, cx.scope))
        elif isinstance(node, ast.Team):
            if len(self.checker.teams) >= limits.TEAMS:
                message = f"The game has more than {limits.TEAMS} teams."
                hint = "Write the other lists of players as rules."
                self.checker.give_up("too-much-data", node.name.span, message, hint)
            team = self.definition(node, cx.scope)
            cx.scope.declare(node.name.text, node.name.span, team)
            self.checker.teams.append(team)
            self.checker.used.add(team)  # by tables and reports

    def _doubt_members(self, node: ast.Node, cx: Context) -> None:
        """Silences a kind that may have lost members to a syntax mistake."""
        kind = self.kinds.get(node)
        if kind and any(gap.is_shallow and gap.holds(node.span) for gap in self.checker.gaps):
            self.checker.broken_kinds.add(kind)

    def _name_members(self, node: ast.Node, cx: Context) -> None:
        if isinstance(node, ast.KindChange):
            kind = self.kinds[node] = cx.finite_kind(node.name)
            if kind.is_player or kind.span is None or (node.table and not kind.members):
                raise _fixed_members(kind, node)
            if kind.members and not kind.combined:
                kinds.name_members(kind, self.tables.get(node.table), node, cx)
            return
        if not isinstance(node, ast.Kind | ast.Grid) or node not in self.kinds:
            return
        kind = self.kinds[node]
        with self.checker.recovering(lambda: self.checker.broken_kinds.add(kind)):
            if isinstance(node, ast.Grid):
                if not isinstance(node.layout, ast.Parts):
                    self._add_board(node.name, cx, lambda: self._grid(node, kind, cx))
                return
            kinds.declare_attributes(kind, node, cx)
            written = {part.name.text: written_bounds(part.type, cx) for part in node.attributes}
            self.bounds[kind] = {name: ends for name, ends in written.items() if ends}
            if not kinds.is_combination(node):
                kinds.name_members(kind, self.tables.get(node.table), node, cx)

    def _grid(self, node: ast.Grid, kind: Kind, cx: Context) -> Board:
        holder = self.holders.get(node)
        if holder and holder.text not in ("player", "Player"):
            hint = "Move it to the left margin, or under `each player has:`."
            raise mistake("bad-board", node.span, "Only players can have a board each.", hint)
        if not isinstance(node.layout, ast.Parts):
            return grids.declare(node, kind, bool(holder), cx)
        board = grid_parts.declare(node, node.layout.written, kind, cx)
        if holder and "owner" not in kind.attributes:
            message = f"The {node.layout.span.text} belong to the whole table."
            raise mistake("bad-board", node.span, message, "Move this to the left margin.")
        return board

    def _grid_parts(self, node: ast.Node, cx: Context) -> None:
        kind = self.kinds.get(node)
        if kind and isinstance(node, ast.Grid) and isinstance(node.layout, ast.Parts):
            with self.checker.recovering(lambda: self.checker.broken_kinds.add(kind)):
                self._add_board(node.name, cx, lambda: self._grid(node, kind, cx))

    def _finish_grid(self, node: ast.Node, cx: Context) -> None:
        kind = self._sound_kind(node)
        for board in self.checker.boards if isinstance(node, ast.Grid) else ():
            if board.kind is kind:
                grids.finish(board, cx)

    def _sound_kind(self, node: ast.Node) -> Kind | None:
        kind = self.kinds.get(node)
        return None if kind in self.checker.broken_kinds else kind

    def _combine(self, node: ast.Node, cx: Context) -> None:
        kind = self._sound_kind(node)
        if kind and isinstance(node, ast.Kind) and kinds.is_combination(node):
            with self.checker.recovering(lambda: self.checker.broken_kinds.add(kind)):
                kinds.combine(kind, node, cx)

    def _remove(self, node: ast.Node, cx: Context) -> None:
        if not isinstance(node, ast.Removal):
            return
        kind = cx.finite_kind(node.kind)
        if kind.span is None:
            raise _fixed_members(kind, node)
        for name in node.members:
            kind.members[kinds.member_named(kind, name.text, name.span)].removed = True
        for board in self.checker.boards:
            if board.kind is kind:
                grid_parts.remove_stranded(board)
        for other in self.checker.kinds:
            for field in (name for name in other.combined if other.attributes[name].kind is kind):
                for member in other.members:
                    part = member.attributes[field]
                    member.removed |= isinstance(part, int) and kind.members[part].removed

    def _read_attributes(self, node: ast.Node, cx: Context) -> None:
        kind = self._sound_kind(node)
        if kind and isinstance(node, ast.Kind | ast.KindChange) and not kind.combined:
            table = self.tables.get(node.table)
            with self.checker.recovering(lambda: self.checker.broken_kinds.add(kind)):
                kinds.read_attributes(kind, table, node, cx, self.bounds.get(kind, {}))

    def _gather_changes(self, node: ast.Node, cx: Context) -> None:
        if isinstance(node, ast.Change):
            self._changed(node, cx).changes.append(Change(node, cx.scope))
        if not isinstance(node, ast.Kind | ast.KindChange) or not (kind := self.kinds.get(node)):
            return
        for part in node.body:
            if isinstance(part, ast.Routine):
                self._declare_field(kind, part.name, self.definition(part, cx.scope, kind))
        for part in node.body:
            if isinstance(part, ast.Listing) and part.body and self._sound_kind(node):
                with self.checker.recovering():
                    self._member_text(kind, part, cx)
        if isinstance(node, ast.KindChange) and not kind.members:
            self.checker.broken_kinds.add(kind)

    def _member_text(self, kind: Kind, listing: ast.Listing, cx: Context) -> None:
        members = tuple(kinds.member_named(kind, m.name.text, m.name.span) for m in listing.members)
        for part in listing.body:
            if isinstance(part, ast.Override):
                self._of_kind(kind, part.name).changes.append(Change(part, cx.scope, kind, members))
                continue
            for node in part.changes:
                change = Change(node, cx.scope, kind, members, part)
                self._changed(node, cx).piece_changes.append(change)

    def _of_kind(self, kind: Kind, name: ast.Name) -> Definition:
        found = self.checker.fields.get((kind, name.text))
        if isinstance(found, Definition):
            return found
        known = [word for owner, word in self.checker.fields if owner is kind]
        cure = f"First declare what it does for every {kind}, as in `phase {name.text}: nothing`."
        message = f"{kind} has no rule or phase called `{name.text}`."
        raise mistake("unknown-field", name.span, message, did_you_mean(name.text, known, cure))

    def _changed(self, node: ast.Change, cx: Context) -> Definition:
        if node.field:
            return self._of_kind(cx.kind(node.name), node.field)
        name = node.name.text
        tables = [cx.scope.names, *(used.names for used in cx.scope.uses), self.checker.builtins]
        known = {n: m for t in tables[::-1] for n, m in t.items() if isinstance(m, Definition)}
        if name in known:
            return known[name]
        cure = "Only a rule or a phase can be changed. Options are set in the header."
        message = f"There is no rule or phase called `{name}` to change."
        raise mistake("unknown-name", node.name.span, message, did_you_mean(name, known, cure))

    def _board(self, node: ast.Node, cx: Context) -> None:
        if isinstance(node, ast.Board):
            self._add_board(
                node.name, cx, lambda: boards.declare_map(node, self.tables[node.table], cx)
            )

    def _add_board(self, name: ast.Name, cx: Context, make: Callable[[], Board]) -> None:
        cx.scope.declare(name.text, name.span, BROKEN)  # it stays so if `make` finds a mistake
        board = cx.scope.names[name.text] = make()
        self.checker.boards.append(board)

    def _chart(self, node: ast.Node, cx: Context) -> None:
        if isinstance(node, ast.Chart):
            cx.scope.declare(node.name.text, node.name.span, BROKEN)
            chart = charts.declare(node, self.tables.get(node.table), cx)
            cx.scope.names[node.name.text] = chart
            self.checker.charts.append(chart)

    def _declare_field(self, kind: Kind, name: ast.Name, meaning: Definition | None) -> None:
        if (kind, name.text) in self.checker.fields or name.text in kind.attributes:
            message = f"Each {kind} already has `{name.text}`."
            raise mistake("duplicate-name", name.span, message, "Give one of them another name.")
        self.checker.fields[kind, name.text] = meaning or BROKEN

    def _declare_stores(self, node: ast.Node, cx: Context) -> None:
        if not isinstance(node, ast.Each | ast.Store):
            return
        holder = cx.finite_kind(node.kind) if isinstance(node, ast.Each) else None
        state = (
            copies.declare(holder, node, cx) if holder and isinstance(node, ast.EachCopy) else None
        )
        for part in node.stores if isinstance(node, ast.Each) else [node]:
            if isinstance(part, ast.Grid):
                continue
            with self.checker.recovering():
                name = part.name
                if holder:
                    self._declare_field(holder, name, None)
                else:
                    cx.scope.declare(name.text, name.span, BROKEN)
                store = stores.declare(part, holder, cx)
                if state:
                    copies.add_variable(state, store, part)
                if holder:
                    self.checker.fields[holder, name.text] = store
                else:
                    cx.scope.names[name.text] = Place(store)
                self.checker.stores.append(store)
                self.stores.append((store, part, cx))

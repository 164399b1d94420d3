"""Gathers the declarations of a rulebook, its variants and its modules into scopes."""

from __future__ import annotations

from collections.abc import Callable

from ...base import limits
from ...base.diagnostics import did_you_mean, mistake
from ...loading.bundle import Bundle, Document
from ...model.expr import Store
from ...model.types import NUMBER, Kind, Type
from ...syntax.nodes import Node
from ..context import BROKEN, Change, Checker, Context, Definition, Place, Scope
from . import boards, kinds, stores
from .declared_types import written_bounds

SPECIAL = ("setup", "play", "score", "winners", "estimate")


def documents(bundle: Bundle) -> list[Document]:
    """Modules before the files that use them."""
    found: dict[Document, None] = {}

    def visit(document: Document) -> None:
        if document not in found:
            for module in document.uses:
                visit(module)
            found[document] = None

    for layer in bundle.layers:
        visit(layer)
    return list(found)


class Declarer:
    """Each pass visits every file, so the order of declarations rarely matters."""

    def __init__(self, bundle: Bundle, game: Scope, checker: Checker) -> None:
        self.checker, self.documents = checker, documents(bundle)
        for document in self.documents:
            scope = game if document in bundle.layers else Scope(is_module=True)
            checker.scopes[document] = scope
            scope.uses += [
                checker.scopes[m] for m in document.uses if checker.scopes[m] not in scope.uses
            ]
        self.kinds: dict[Node, Kind] = {}
        self.bounds: dict[Kind, dict[str, tuple[int, int]]] = {}
        self.stores: list[tuple[Store, Node, Context]] = []

    def run(self) -> None:
        self._each(("kind", "grid"), self._name_kind)
        self._each(("rule", "phase", *SPECIAL), self._name_routine)
        self._each(("kind", "kind_change", "grid"), self._name_members)
        self._each(("kind",), self._combine)
        self._each(("removal",), self._remove)
        self._each(("kind", "kind_change", "change"), self._gather_changes)
        self._each(("kind", "kind_change"), self._read_attributes)
        self._each(("board",), self._board)
        self._each(("zone", "variable", "clock", "each"), self._declare_stores)
        for store, node, cx in self.stores:
            with self.checker.recovering():
                stores.complete(store, node, cx)

    def _each(
        self, which: tuple[str, ...], visit: Callable[[Node, Document, Context], None]
    ) -> None:
        for document in self.documents:
            for node in document.declarations:
                if node.kind in which:
                    with self.checker.recovering():
                        visit(node, document, Context(self.checker, self.checker.scopes[document]))

    def _name_kind(self, node: Node, document: Document, cx: Context) -> None:
        name = node[0 if node.kind == "kind" else 1]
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

    def definition(self, node: Node, scope: Scope, owner: Kind | None = None) -> Definition:
        if node.kind in ("rule", "phase"):
            made = Definition(
                node[0].text, node.span, node.kind == "rule", scope, node[4], node.listed(1)
            )
            made.gives, made.owner = node.parts[2], owner
            if nesting := node.parts[3]:
                made.nests = min(int(nesting[0].text), limits.NESTING)
                if not 1 <= int(nesting[0].text) <= limits.NESTING:
                    with self.checker.recovering():
                        message = f"Nesting goes from 1 up to {limits.NESTING}."
                        raise mistake(
                            "nests-too-deep", nesting.span, message, "Use a loop for more."
                        )
        else:
            made = Definition(
                node.kind, node.span, node.kind not in ("setup", "play"), scope, node[-1]
            )
            if node.kind in ("score", "estimate"):
                player = Node("name", node[0].span, text="Player")
                made.parameters = [Node("parameter", node[0].span, (node[0], None, player))]
                made.gives = NUMBER
            elif node.kind == "winners":
                made.gives = Type(self.checker.player, many=True)
        self.checker.definitions.append(made)
        return made

    def add_special(self, node: Node, scope: Scope) -> None:
        if node.kind in self.checker.builtins:
            raise mistake(
                "duplicate-name",
                node.span,
                f"The game already has its `{node.kind}`.",
                f"Keep one. A variant alters it with `change {node.kind}`.",
            )
        self.checker.builtins[node.kind] = self.definition(node, scope)

    def _name_routine(self, node: Node, document: Document, cx: Context) -> None:
        if node.kind in SPECIAL:
            self.add_special(node, cx.scope)
        else:
            cx.scope.declare(node[0].text, node[0].span, self.definition(node, cx.scope))

    def _name_members(self, node: Node, document: Document, cx: Context) -> None:
        if node.kind == "kind_change":
            kind = self.kinds[node] = cx.finite_kind(node[0])
            if kind.is_player or kind.span is None or (node.parts[1] and not kind.members):
                raise mistake(
                    "wrong-change", node.span, f"{kind} has fixed members.", "Remove this."
                )
            if kind.members and not kind.combined:
                kinds.name_members(kind, kinds.read_table(node, 1, document), node[2], cx, True)
            return
        if node not in self.kinds:
            return
        kind = self.kinds[node]
        with self.checker.recovering(lambda: self.checker.broken_kinds.add(kind)):
            if node.kind == "grid":
                cx.scope.declare(node[0].text, node[0].span, BROKEN)
                board = cx.scope.names[node[0].text] = boards.declare_grid(node, kind, cx)
                self.checker.boards.append(board)
                return
            kinds.declare_attributes(kind, node, cx)
            written = {part[0].text: written_bounds(part[1], cx) for part in node.listed(1)}
            self.bounds[kind] = {name: ends for name, ends in written.items() if ends}
            if not kinds.is_combination(node):
                kinds.name_members(kind, kinds.read_table(node, 2, document), node[4], cx, False)

    def _combine(self, node: Node, document: Document, cx: Context) -> None:
        kind = self.kinds.get(node)
        if kind and kind not in self.checker.broken_kinds and kinds.is_combination(node):
            with self.checker.recovering(lambda: self.checker.broken_kinds.add(kind)):
                kinds.combine(kind, node, cx)

    def _remove(self, node: Node, document: Document, cx: Context) -> None:
        kind = cx.finite_kind(node[1])
        if kind.span is None:
            raise mistake("wrong-change", node.span, f"{kind} has fixed members.", "Remove this.")
        for name in node[0].children:
            kind.members[kinds.member_named(kind, name.text, name.span)].removed = True
        for other in self.checker.kinds:
            for field in (name for name in other.combined if other.attributes[name].kind is kind):
                for member in other.members:
                    part = member.attributes[field]
                    member.removed |= isinstance(part, int) and kind.members[part].removed

    def _read_attributes(self, node: Node, document: Document, cx: Context) -> None:
        kind, changing = self.kinds.get(node), node.kind == "kind_change"
        if kind and kind not in self.checker.broken_kinds and not kind.combined:
            table = kinds.read_table(node, 1 if changing else 2, document)
            with self.checker.recovering(lambda: self.checker.broken_kinds.add(kind)):
                kinds.check_table(kind, table, changing)
                kinds.read_attributes(kind, table, node[-1], cx, self.bounds.get(kind, {}))

    def _gather_changes(self, node: Node, document: Document, cx: Context) -> None:
        if node.kind == "change":
            self._changed(node, cx).changes.append(Change(node, node.parts[2], node[3], cx.scope))
            return
        kind = self.kinds.get(node)
        if kind is None:
            return
        for part in node[-1].children:
            if part.kind != "listing":
                self._declare_field(kind, part[0], self.definition(part, cx.scope, kind))
        for listing in kinds.listings(node[-1]):
            if len(listing.children) == 2 and kind not in self.checker.broken_kinds:
                with self.checker.recovering():
                    names = [member[0] for member in listing[0].children]
                    members = tuple(
                        kinds.member_named(kind, name.text, name.span) for name in names
                    )
                    self._member_text(kind, members, listing[1], cx)
        if node.kind == "kind_change" and not kind.members:
            self.checker.broken_kinds.add(kind)

    def _member_text(self, kind: Kind, members: tuple[int, ...], body: Node, cx: Context) -> None:
        for part in body.children:
            if part.kind == "override":
                change = Change(part, part.parts[1], part[2], cx.scope, kind, members)
                self._of_kind(kind, part[0]).changes.append(change)
                continue
            for node in (child for child in part.children if child.kind == "change"):
                change = Change(node, node.parts[2], node[3], cx.scope, kind, members, part)
                self._changed(node, cx).piece_changes.append(change)

    def _of_kind(self, kind: Kind, name: Node) -> Definition:
        found = self.checker.fields.get((kind, name.text))
        if isinstance(found, Definition):
            return found
        known = [word for owner, word in self.checker.fields if owner is kind]
        cure = f"First declare what it does for every {kind}, as in `phase {name.text}: nothing`."
        message = f"{kind} has no rule or phase called `{name.text}`."
        raise mistake("unknown-field", name.span, message, did_you_mean(name.text, known, cure))

    def _changed(self, node: Node, cx: Context) -> Definition:
        if node.parts[1]:
            return self._of_kind(cx.kind(node[0]), node[1])
        name = node[0].text
        tables = [
            cx.scope.names,
            *(module.names for module in cx.scope.uses),
            self.checker.builtins,
        ]
        known = {
            n: m for names in tables[::-1] for n, m in names.items() if isinstance(m, Definition)
        }
        if name in known:
            return known[name]
        cure = "Only a rule or a phase can be changed. Options are set in the header."
        message = f"There is no rule or phase called `{name}` to change."
        raise mistake("unknown-name", node[0].span, message, did_you_mean(name, known, cure))

    def _board(self, node: Node, document: Document, cx: Context) -> None:
        cx.scope.declare(node[0].text, node[0].span, BROKEN)
        board = cx.scope.names[node[0].text] = boards.declare_map(node, document, cx)
        self.checker.boards.append(board)

    def _declare_field(self, kind: Kind, name: Node, meaning: Definition | None) -> None:
        if (kind, name.text) in self.checker.fields or name.text in kind.attributes:
            message = f"Each {kind} already has `{name.text}`."
            raise mistake("duplicate-name", name.span, message, "Give one of them another name.")
        self.checker.fields[kind, name.text] = meaning or BROKEN

    def _declare_stores(self, node: Node, document: Document, cx: Context) -> None:
        holder = cx.finite_kind(node[0]) if node.kind == "each" else None
        for part in node.children[1:] if holder else [node]:
            with self.checker.recovering():
                name = stores.store_name(part)
                if holder:
                    self._declare_field(holder, name, None)
                else:
                    cx.scope.declare(name.text, name.span, BROKEN)
                store = stores.declare(part, holder, cx)
                if holder:
                    self.checker.fields[holder, name.text] = store
                else:
                    cx.scope.names[name.text] = Place(store)
                self.checker.stores.append(store)
                self.stores.append((store, part, cx))

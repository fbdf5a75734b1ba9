"""How large a document is once its fragments are spread.

This comes before validation, which is dear, and each fragment is measured only once, so a document
that would unfold into billions of fields takes no longer to refuse than to read.
"""

from typing import NamedTuple

from graphql import (
    DocumentNode,
    ExecutableDefinitionNode,
    FieldNode,
    FragmentDefinitionNode,
    FragmentSpreadNode,
    InlineFragmentNode,
    SelectionNode,
    SelectionSetNode,
)

from domain.values.errors import Code, Refusal
from service.settings.limits import Limits

Fragments = dict[str, FragmentDefinitionNode]


class _Extent(NamedTuple):
    fields: int = 0
    aliases: int = 0
    depth: int = 0
    fragment_depth: int = 0


def fragments_of(document: DocumentNode) -> Fragments:
    nodes = document.definitions
    return {node.name.value: node for node in nodes if isinstance(node, FragmentDefinitionNode)}


def too_deep(limits: Limits) -> Refusal:
    problem = f"The query nests too deeply. Use at most {limits.max_query_depth} levels."
    return Refusal(Code.TOO_LARGE, problem)


def require_modest(document: DocumentNode, limits: Limits) -> None:
    ruler = _Ruler(fragments_of(document))
    for definition in document.definitions:
        if not isinstance(definition, ExecutableDefinitionNode):
            continue
        extent = ruler.measure(definition.selection_set)
        if max(extent.depth, extent.fragment_depth) > limits.max_query_depth:
            raise too_deep(limits)
        if extent.fields > limits.max_query_cost:
            problem = f"The query's fragments unfold into over {limits.max_query_cost} fields."
            raise Refusal(Code.TOO_LARGE, f"{problem} Ask for less.")
        if extent.aliases > limits.max_query_aliases:
            problem = f"The query has {extent.aliases} aliases."
            raise Refusal(Code.TOO_LARGE, f"{problem} Use at most {limits.max_query_aliases}.")


class _Ruler:
    def __init__(self, fragments: Fragments) -> None:
        self._fragments = fragments
        self._measured: dict[str, _Extent] = {}
        self._begun: set[str] = set()

    def measure(self, selections: SelectionSetNode | None) -> _Extent:
        if selections is None or not selections.selections:
            return _Extent()
        fields, aliases, depths, fragment_depths = zip(
            *map(self._selection, selections.selections), strict=True
        )
        return _Extent(sum(fields), sum(aliases), max(depths), max(fragment_depths))

    def _selection(self, node: SelectionNode) -> _Extent:
        if isinstance(node, FieldNode):
            fields, aliases, depth, fragment_depth = self.measure(node.selection_set)
            return _Extent(fields + 1, aliases + bool(node.alias), depth + 1, fragment_depth)
        if isinstance(node, InlineFragmentNode):
            inner = self.measure(node.selection_set)
        else:
            assert isinstance(node, FragmentSpreadNode)
            inner = self._fragment(node.name.value)
        return inner._replace(fragment_depth=inner.fragment_depth + 1)

    def _fragment(self, name: str) -> _Extent:
        if name not in self._measured:
            if name in self._begun:
                raise Refusal(
                    Code.BAD_INPUT, f"The fragment `{name}` spreads itself. Break the cycle."
                )
            self._begun.add(name)
            known = self._fragments.get(name)  # Validation reports one that is missing.
            self._measured[name] = self.measure(known.selection_set if known else None)
        return self._measured[name]

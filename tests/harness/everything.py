"""Selections that ask for every field, built from the schema."""

from graphql import get_named_type, is_abstract_type, is_leaf_type, is_required_argument

from domain.game.catalogue import installed_games
from service.api.schema import build_schema

# What is about the match today and not about one version of it, or is too dear to ask for always.
UNVERSIONED = frozenset({"audit", "record", "editions"})


def everything(type_name, leaving_out=UNVERSIONED, catalogue=None, prefixes=None):
    """All of a type's fields, without the outer braces. `prefixes` keeps only some games' types."""
    catalogue = catalogue or installed_games()
    schema = build_schema(catalogue)
    others = tuple(g.prefix for g in catalogue.games if prefixes and g.prefix not in prefixes)

    def select(kind, within):
        if is_abstract_type(kind):
            kept = (
                one for one in schema.get_possible_types(kind) if not one.name.startswith(others)
            )
            return " ".join(f"... on {one.name} {{ {select(one, within)} }}" for one in kept)
        parts = ["__typename"]
        for name, field in kind.fields.items():
            inner = get_named_type(field.type)
            needs_arguments = any(map(is_required_argument, field.args.values()))
            if name in leaving_out or needs_arguments or inner in (kind, *within):
                continue
            below = "" if is_leaf_type(inner) else f" {{ {select(inner, (*within, kind))} }}"
            parts.append(name + below)
        return " ".join(parts)

    return select(schema.get_type(type_name), ())

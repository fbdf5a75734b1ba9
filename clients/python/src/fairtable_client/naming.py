"""The names of keyword arguments, as the API spells them."""

from fairtable_proofs.values import Json


def schema_names(fields: Json) -> Json:
    """Turns keyword arguments such as `clock_seconds` into fields such as `clockSeconds`."""
    words = ((name.split("_"), value) for name, value in fields.items())
    return {first + "".join(map(str.title, rest)): value for (first, *rest), value in words}

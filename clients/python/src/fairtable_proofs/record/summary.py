"""Checks that the fields which sum up a record say what its entries say."""

from collections.abc import Iterator

from fairtable_proofs.findings import Finding, Flaw, quoted
from fairtable_proofs.values import Json

_ENDINGS = {"MatchFinished": "FINISHED", "MatchAbandoned": "ABANDONED"}


def is_over(record: Json) -> bool:
    return record["status"] in _ENDINGS.values()


def content_of(entry: Json) -> Json:
    """The whole entry, or before the end what the record's viewer saw of it."""
    content: Json = entry["body"] or entry["seen"]
    return content


def false_summaries(record: Json) -> Iterator[Finding]:
    """For a record whose entries have passed their own checks."""
    entries, last = record["entries"], len(record["entries"])
    effects = [effect for entry in entries for effect in content_of(entry)["effects"]]
    ending = next((effect for effect in effects if effect["type"] in _ENDINGS), None)
    if is_over(record) and ending is None:
        problem = f"the match is {record['status']}, but entry {last} ends nothing"
        yield Flaw.ENTRY_MISSING.at(last + 1, f"The end is cut off: {problem}.")
        return
    kinds = {effect["type"] for effect in effects}
    running = "PLAYING" if "MatchStarted" in kinds else "WAITING"
    summaries = [
        *((name, 1, effects[0][name]) for name in ("gameId", "rulesVersion", "seedCommitment")),
        ("version", last, last),
        ("standings", last, ending.get("standings", []) if ending else []),
        ("status", last, _ENDINGS[ending["type"]] if ending else running),
    ]
    for name, version, due in summaries:
        if (found := record[name]) != due:
            message = f"The record's `{name}` is {quoted(found)}, but its log gives {quoted(due)}."
            yield Flaw.WRONG_SUMMARY.at(version, message)
    for entry in entries:
        if entry["body"] is not None and entry["seen"] is not None:
            message = f"Entry {entry['version']} has both a `body` and a `seen`. Expected only one."
            yield Flaw.WRONG_SUMMARY.at(entry["version"], message)
            return
    if not (ending is not None) == (record["seed"] is not None) == (record["view"] is None):
        message = "A record shows the seed and whole entries if its match is over, and only then."
        yield Flaw.WRONG_SUMMARY.at(None, message)
    if "MatchSigned" in kinds and record["format"] < 2:
        yield Flaw.WRONG_SUMMARY.at(None, "A signed match needs format 2 or later.")

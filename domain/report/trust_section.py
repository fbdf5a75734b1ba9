"""What is proven, what is only the server's word, and how to check it oneself."""

from collections.abc import Iterator, Sequence

from domain.match import effects as fx
from domain.match.commands import Actor
from domain.report.markup import Content, bullets, h, section
from domain.report.story import Story
from domain.report.wording import counted

UNKNOWN_SIGNER = (
    "We couldn't match the signature to a trusted key of the server's, so anyone could have "
    "made it up."
)


def trust_section(story: Story, names: Sequence[str]) -> Content:
    title = "What is proven, and what isn't"
    if story.findings:
        return section(title, h("p", "Nothing here is proven, since the check found a fault."))
    return section(
        title,
        h("h3", "Proven by the record"),
        bullets(_proven(story, names)),
        h("h3", "Only the server's word"),
        h("p.note", "The record can't prove these, so you have to trust whoever runs the game."),
        bullets(_servers_word(story, names)),
    )


def _proven(story: Story, names: Sequence[str]) -> Iterator[str]:
    yield "Every move was allowed by the rules, and the scores add up."
    yield (
        "Every roll, spin and card follows from a secret that the server sealed when the match was "
        "set up. None was swapped afterwards."
    )
    if story.seats_with(fx.ClockRanOut):
        yield "By the recorded times, the clock never moved before a deadline."
    for account in story.check.seats:
        if account.signed:
            signed = counted(len(account.signed), "move")
            yield f"{signed} by {names[account.seat]} carry that seat's own digital signature."


def _servers_word(story: Story, names: Sequence[str]) -> Iterator[str]:
    accounts = story.check.seats
    if not story.check.signer_known:
        yield f"Whose record this is. {UNKNOWN_SIGNER}"
    yield "All the times, and who was behind each name."
    if not any(account.signed for account in accounts):
        yield "That the players made these moves. In this match, their devices didn't sign them."
        yield "That nobody peeked. Whoever runs the server could have known the luck in advance."
    elif any(account.servers_word for account in accounts):
        yield "The moves that no player signed."
    if any(account.two_outcomes for account in accounts):
        yield "That timeouts weren't used to steer the luck. Each one changes what comes up next."
    if any(beat.by in (Actor.BOT, Actor.CLOCK) for beat in story.beats):
        yield "That the computer chose its moves honestly. They were all allowed ones."
    for seat in story.seats_with(fx.PlayerForfeited):
        yield f"Why {names[seat]} forfeited. Whoever runs the server can cause a forfeit."
    if story.check.disputes or story.check.late_moves or story.voiding:
        yield "The late moves, disputes and rulings that are listed here."
    yield "That any hidden cards stayed hidden."
    yield "That this is the match which the players saw. Their devices keep receipts to check that."


def checking_section(which: str) -> Content:
    steps = (
        f"On the game's page, open the replay of {which}. Use the device that it was played on, "
        "if you can. It checks the record against the receipts that it kept during play.",
        "Choose “Download the record” and “Download the server's keys”, and keep both files.",
        (
            "Anyone with Fairtable on a computer can then check every move, without the server: ",
            h("code", "fairtable verify RECORD.json --jwks server-keys.json"),
        ),
    )
    return section(
        "Check it yourself",
        h("p", "This page is a summary, and anyone could edit it. The signed record is the proof."),
        h("ol", (h("li", step) for step in steps)),
    )

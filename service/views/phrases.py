"""All that players can say to each other. A released key keeps its meaning."""

from datetime import datetime
from typing import Annotated, NamedTuple

from domain.values import doc


class Phrase(NamedTuple):
    """Something friendly that a player can say."""

    key: Annotated[
        str, doc("What to send to `say`. It never changes, so a client can translate by it.")
    ]
    text: Annotated[str, doc("The phrase in English.")]


class Said(NamedTuple):
    """A phrase that a player said in a match."""

    seat: Annotated[int, doc("The speaker's seat.")]
    phrase: Annotated[Phrase, doc("What she said.")]
    at: Annotated[datetime, doc("When she said it.")]


PHRASES = {
    phrase.key: phrase
    for phrase in (
        Phrase("hello", "Hello!"),
        Phrase("good-luck", "Good luck!"),
        Phrase("have-fun", "Have fun!"),
        Phrase("nice-move", "Nice move!"),
        Phrase("wow", "Wow!"),
        Phrase("oops", "Oops!"),
        Phrase("thinking", "Let me think."),
        Phrase("back-soon", "I'll be right back."),
        Phrase("thank-you", "Thank you!"),
        Phrase("well-played", "Well played!"),
        Phrase("play-again", "Shall we play again?"),
        Phrase("goodbye", "Goodbye!"),
    )
}

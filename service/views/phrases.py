"""All that players can say to each other. A released key keeps its meaning."""

from datetime import datetime
from typing import NamedTuple


class Phrase(NamedTuple):
    key: str
    text: str


class Said(NamedTuple):
    seat: int
    phrase: Phrase
    at: datetime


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

"""Tandem: two partnerships race to take tricks.

TA-1  Four play, and partners sit opposite each other.
TA-2  Each seat is dealt a hand, which only she sees. The rest of the deck stays unseen.
TA-3  The first seat leads any card. The others play in seat order, and follow suit if they can.
TA-4  The highest card of the suit led takes the trick for its team, and its player leads next.
TA-5  The first team to reach the target wins. Until then, empty hands are dealt anew.
"""

from fairtable_tandem.game import Tandem

GAME = Tandem()

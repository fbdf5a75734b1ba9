"""Go: two players surround more of the board than each other.

GO-1  Black begins. In turn, each places a stone on an empty point, or passes.
GO-2  A group with no empty point beside it is captured. A stone may not leave its own group so.
GO-3  A stone may not bring back the position from before the rival's last stone.
GO-4  Two passes in a row end the game, as do three turns for each point. Each player scores her
      stones and the empty regions that only they touch, and White adds the komi.
GO-5  Whoever has just placed a stone may ask to take it back. Her rival allows that, or plays on.
"""

from fairtable_go.game import Go

GAME = Go()

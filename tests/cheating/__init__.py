"""An operator who helps one player, simulated in memory for the tests and `bench.cheating`.

He has the seed and her secret, and sees each honest share as it arrives. Seat 0 is honest, and
plays as a bot would. His accomplice joins last, in seat 1.
"""

HONEST, ACCOMPLICE = 0, 1

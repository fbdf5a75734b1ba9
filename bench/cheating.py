"""What a player gains whom the operator helps: `python -m bench.cheating`.

The matches are seeded and played in memory, and no time is measured, so every machine gives the
same figures. They have two seats, a shared win counts as half, and a fair share is 50%.
"""

import argparse
import math
from dataclasses import replace

from tests.cheating.attacks import Attack, share_of_wins
from tests.cheating.deals import signed_first_deals, signed_second_deals, unsigned_first_deals

MOST_SIGNED = {"friends-forever": 0.54, "glamour": 0.62}
LEAST_UNSIGNED = 0.85
DEALT_MATCHES = 5
ENTROPY_TRIES = 100

ATTACK = Attack(tries_openings=True, looks_ahead=True)
TIMEOUTS = {"one timeout": 1, "any number of timeouts": math.inf}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--matches", type=int, default=1000, help="for each figure with a target")
    parser.add_argument("--timeout-matches", type=int, default=1000, help="for each other figure")
    options = parser.parse_args()
    print("She tries entropy, or keys and chains, and looks ahead. Her share of the wins:")
    for game, most in MOST_SIGNED.items():
        wins = _measure(f"{game}, unsigned", game, ATTACK, options.matches, signed=False)
        print(f"  Over {LEAST_UNSIGNED:.0%}: {_verdict(wins > LEAST_UNSIGNED)}")
        wins = _measure(f"{game}, signed", game, ATTACK, options.matches, signed=True)
        print(f"  Under {most:.0%}: {_verdict(wins < most)}")
    for game in MOST_SIGNED:
        for name, timeouts in TIMEOUTS.items():
            attack = replace(ATTACK, timeouts=timeouts)
            _measure(f"{game}, signed, {name}", game, attack, options.timeout_matches, signed=True)
    _report_deals()


def _measure(name: str, game: str, attack: Attack, matches: int, *, signed: bool) -> float:
    wins: float = share_of_wins(game, attack, matches, signed=signed)
    margin = 1.96 * math.sqrt(wins * (1 - wins) / matches)
    print(f"{name}: {wins:.1%} of {matches} (± {margin:.1%} at 95%)", flush=True)
    return wins


def _report_deals() -> None:
    numbers = range(DEALT_MATCHES)
    unsigned = min(len(unsigned_first_deals(number, ENTROPY_TRIES)) for number in numbers)
    first = max(len(signed_first_deals(number)) for number in numbers)
    second = max(len(signed_second_deals(number)) for number in numbers)
    print(f"The deals of 300 Wishes that he can choose from, in {DEALT_MATCHES} matches of three:")
    print(f"  Unsigned: {unsigned} first deals from {ENTROPY_TRIES} tries at entropy.")
    print(f"  Signed: at most {first} first deals, and {second} for the second round.")


def _verdict(is_met: bool) -> str:
    return "met" if is_met else "MISSED"


if __name__ == "__main__":
    main()

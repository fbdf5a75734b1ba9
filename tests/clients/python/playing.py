"""Ways to play a live match."""

from fairtable_client import ApiError

GAME = {"game": "friends-forever", "seats": 2, "first_seat": 0}


async def first_turn(match):
    return await anext(match.turns())


async def awaited_in(client, count):
    """The matches that await her, once there are that many. The list follows a moment behind."""
    async for matches in client.my_turns():
        if len(matches) >= count:
            return matches
    raise AssertionError("The list ended.")


async def play_out(match):
    async for moves in match.turns():
        move = moves[-1]
        try:
            await match.play(move, text="A comet" if move["textUse"] == "REQUIRED" else None)
        except ApiError as error:
            # In 300 Wishes, a rival can take the last blank card first.
            assert (error.code, move["notation"]) == ("ILLEGAL_MOVE", "write")

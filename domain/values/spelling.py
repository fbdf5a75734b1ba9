"""Codes that people read out and type, such as invite codes and tags."""

# No vowels, so no words, and nothing that looks like something else: 0/O, 1/I/L, 5/S.
ALPHABET = "2346789BCDFGHJKMPQRTVWXY"


def spelled(digest: bytes, length: int) -> str:
    number, symbols = int.from_bytes(digest), ""
    for _ in range(length):
        number, index = divmod(number, len(ALPHABET))
        symbols += ALPHABET[index]
    return symbols

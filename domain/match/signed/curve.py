"""Tells a real Ed25519 public key from a weak one, which `cryptography` has no function for.

Anyone can sign for a key of small order, so its owner could deny her moves. Under a key of mixed
order, libraries disagree on which signatures hold. The arithmetic is RFC 8032's, on public values.
"""

_PRIME = 2**255 - 19
_ORDER = 2**252 + 27742317777372353535851937790883648493
_D = -121665 * pow(121666, -1, _PRIME) % _PRIME
_ROOT_OF_MINUS_ONE = pow(2, (_PRIME - 1) // 4, _PRIME)

_Point = tuple[int, int, int]
"""Projective coordinates: (X, Y, Z) stands for (X/Z, Y/Z)."""


def has_prime_order(public_key: bytes) -> bool:
    point = _decoded(public_key)
    if point is None or _is_neutral(point):
        return False
    multiple = point
    for bit in f"{_ORDER:b}"[1:]:
        multiple = _sum(multiple, multiple)
        if bit == "1":
            multiple = _sum(multiple, point)
    return _is_neutral(multiple)


def _decoded(encoded: bytes) -> _Point | None:
    """The sign of x is ignored, since a point and its negative have the same order."""
    y = int.from_bytes(encoded, "little") % 2**255
    if y >= _PRIME:
        return None
    square = (y * y - 1) * pow(_D * y * y + 1, -1, _PRIME) % _PRIME
    candidate = pow(square, (_PRIME + 3) // 8, _PRIME)
    for x in (candidate, candidate * _ROOT_OF_MINUS_ONE % _PRIME):
        if x * x % _PRIME == square:
            return x, y, 1
    return None


def _sum(one: _Point, other: _Point) -> _Point:
    (x1, y1, z1), (x2, y2, z2) = one, other
    xx, yy, zz = x1 * x2 % _PRIME, y1 * y2 % _PRIME, z1 * z2 % _PRIME
    twist = _D * xx * yy % _PRIME
    below, above = (zz * zz - twist) % _PRIME, (zz * zz + twist) % _PRIME
    return (
        zz * below * (x1 * y2 + y1 * x2) % _PRIME,
        zz * above * (xx + yy) % _PRIME,
        below * above % _PRIME,
    )


def _is_neutral(point: _Point) -> bool:
    x, y, z = point
    return x == 0 and y == z

"""A seat's hash chain. Each share hashes to the one before it, and share 1 to the anchor."""

import hashlib

SHARES_IN_A_CHAIN = 1024


def chain_from(last_share: bytes) -> list[str]:
    """The anchor and then every share, so that share `n` is at index `n`."""
    links = [last_share]
    for _ in range(SHARES_IN_A_CHAIN):
        links.append(hashlib.sha256(links[-1]).digest())
    return [link.hex() for link in reversed(links)]


def earlier_share(share: str, steps: int) -> str:
    """The share, or the anchor, that comes `steps` before this one."""
    link = bytes.fromhex(share)
    for _ in range(steps):
        link = hashlib.sha256(link).digest()
    return link.hex()

"""Text as people's editors really save it."""

import codecs

# UTF-32's little-endian mark begins with UTF-16's, so it is tried first.
_MARKS = (
    (codecs.BOM_UTF32_LE, "UTF-32-LE"),
    (codecs.BOM_UTF32_BE, "UTF-32-BE"),
    (codecs.BOM_UTF16_LE, "UTF-16-LE"),
    (codecs.BOM_UTF16_BE, "UTF-16-BE"),
    (codecs.BOM_UTF8, "UTF-8"),
)
_SNIFFED_BYTES = 4096


def decode_text(content: bytes) -> str:
    """Reads UTF-8, UTF-16 or UTF-32, with or without a byte order mark. Line ends stay as is.

    Raises `ValueError` with a reason that reads on from "The file can't be read: ".
    """
    encoding = encoding_of(content)
    try:
        text = content.decode(encoding)
    except UnicodeDecodeError as error:
        line = content[: error.start].decode(encoding).count("\n") + 1
        if error.end == len(content) and error.reason.startswith(("unexpected end", "truncated")):
            raise ValueError(f"it breaks off in the middle of a character on line {line}") from None
        raise ValueError(f"line {line} is not {encoding} text; save the file as UTF-8") from None
    if "\0" in text:
        raise ValueError("it holds binary data, not text")
    return text.lstrip("\ufeff")


def encoding_of(content: bytes) -> str:
    for mark, encoding in _MARKS:
        if content.startswith(mark):
            return encoding
    # Without a mark, the zero bytes of spaces, digits and line ends give a wide encoding away.
    start = content[:_SNIFFED_BYTES]
    if 0 not in start:
        return "UTF-8"
    if len(start) >= 4:
        for top, encoding in ((3, "UTF-32-LE"), (0, "UTF-32-BE")):
            if not any(start[top::4]):
                middle = start[2::4] if top else start[1::4]
                if max(middle) <= 0x10 and middle.count(0) * 2 > len(middle):
                    return encoding
    even, odd = start[0::2].count(0), start[1::2].count(0)
    if (even + odd) * 16 < len(start) and "\ufffd" not in content.decode(errors="replace"):
        return "UTF-8"  # Plain text with a stray zero byte, which is then refused.
    return "UTF-16-BE" if even > odd else "UTF-16-LE"

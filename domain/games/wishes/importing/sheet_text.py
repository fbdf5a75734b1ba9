"""The characters of a file that a spreadsheet saved."""

import codecs
import re
import unicodedata

from domain.values.text_file import decode_text

_INVISIBLE = re.compile("[\u00ad\u200b\u200e\u200f\u2060\ufeff]")
_SPACE = re.compile("[\u00a0\u2000-\u200a\u202f\u3000]")
# Other 8-bit encodings decode as Windows-1252 too, into what no Western language spells:
# a capital or a symbol inside a word, or a word with hardly a plain letter.
_MISREAD = re.compile(
    r"[a-z][À-ÖØ-ÞŠŽŒŸ‚ƒ„†‡ˆ‰˜¤¦¨¬¯¸]"
    r"|[A-Za-z][‚ƒ„†‡ˆ‰¡-¬¯-³µ¶¹-¿][a-z]"
    r"|[^\x00-\x7f\xa0–—‘’“”…«»]{4}"
)


def sheet_text(content: bytes) -> str:
    """Composed text with plain spaces and `\\n` line ends. Raises `ValueError` with the reason."""
    try:
        text = decode_text(content)
    except ValueError:
        if not _may_be_8_bit(content):
            raise
        text = _windows_1252(content)
    # DOS programs end a file with Ctrl-Z.
    return tidy(_one_line_end(text)).rstrip("\x1a")


def tidy(text: str) -> str:
    return unicodedata.normalize("NFC", _SPACE.sub(" ", _INVISIBLE.sub("", text)))


def _may_be_8_bit(content: bytes) -> bool:
    marks = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
    return not content.startswith(marks) and 0 not in content


def _windows_1252(content: bytes) -> str:
    for number, line in enumerate(content.splitlines(), 1):
        if not line.isascii() and "\ufffd" not in line.decode(errors="replace"):
            raise ValueError(f"line {number} is UTF-8 and others are not; save it all as UTF-8")
    text = _one_line_end(content.decode("cp1252", errors="replace"))
    if found := _MISREAD.search(text) or re.search("\ufffd", text):
        number = text.count("\n", 0, found.start()) + 1
        raise ValueError(f"line {number} is neither UTF-8 nor Windows-1252; save it as UTF-8")
    return text


def _one_line_end(text: str) -> str:
    return re.sub("\r\r?\n|\r", "\n", text)

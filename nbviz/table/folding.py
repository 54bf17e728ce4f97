"""One spelling for each word, whatever its letter case, its optional marks or the keyboard."""

import re
import unicodedata

import pyarrow as pa
import pyarrow.compute as pc

# Unicode's Extended_Pictographic, less signs such as © and ™ that stand in ordinary prose.
EMOJI = (
    "\u2194-\u2199\u21a9\u21aa\u231a\u231b\u2328\u23cf\u23e9-\u23fa\u25aa\u25ab\u25b6\u25c0"
    "\u25fb-\u25fe\u2600-\u2767\u2795-\u27bf\u2934\u2935\u2b05-\u2b07\u2b1b\u2b1c\u2b50\u2b55"
    "\U0001f000-\U0001f1e5\U0001f200-\U0001faff"
)
JOINER = "\u200d"  # It makes one emoji of several. Elsewhere it only shapes a letter.

_OPTIONAL = re.compile(
    "["
    "\u0610-\u061a\u064b-\u065f\u0670\u06d6-\u06dc\u06df-\u06e8\u06ea-\u06ed"  # Arabic's vowels,
    "\u0640"  # and its tatweel, which stretches a word.
    "\u0591-\u05bd\u05bf\u05c1\u05c2\u05c4\u05c5\u05c7"  # Hebrew's vowels.
    "\ufe00-\ufe0f\U000e0100-\U000e01ef"  # Variation selectors.
    "\U0001f3fb-\U0001f3ff"  # Skin tones.
    "\u00ad"  # The soft hyphen.
    "]"
)
_STRAY_JOINER = re.compile(f"{JOINER}(?<![{EMOJI}]{JOINER})")
_SAME_LETTER = {
    "ı": "i",  # Turkish writes ı as I and i as İ, and other languages write i as I.
    "i\u0307": "i",
    "\u06cc": "\u064a",  # Persian yeh, and yeh without its dots.
    "\u0649": "\u064a",
    "\u06a9": "\u0643",  # Persian kaf.
    **{chr(0x6F0 + digit): chr(0x660 + digit) for digit in range(10)},  # Persian digits.
    **dict(zip("άέήίόύώ", "αεηιουω", strict=True)),  # Greek capitals have no accents.
}


def unified(text: str) -> str:
    # Before version 26, pyarrow's own NFKC leaves accents and Hangul decomposed.
    return unicodedata.normalize("NFKC", text)


def folded(text: str) -> str:
    """Of a `unified` text. Unicode's case folding: SPASS and Spaß are both spass."""
    text = text.casefold()
    if text.isascii():
        return text
    text = _OPTIONAL.sub("", text)
    for form, letter in _SAME_LETTER.items():
        text = text.replace(form, letter)
    return _STRAY_JOINER.sub("", text)


def lowered(text: str) -> str:
    """What the simple tokeniser does in place of `folded`."""
    return str(pc.utf8_lower(pa.scalar(text, pa.large_string())).as_py())

"""What an unquoted YAML scalar means to oc, whose YAML 1.1 has no dates or base 60, but has 0o644 and 1e3."""

from __future__ import annotations

import math
import re
from typing import Any

from .tree import MERGE, Doubtful, ParseError

_WORDS: dict[str, Any] = {
    "": None,
    "~": None,
    "<<": MERGE,
    **{letter: Doubtful(letter) for letter in "yYnN"},
    **{
        spelling: value
        for word, value in {
            "null": None,
            "true": True,
            "yes": True,
            "on": True,
            "false": False,
            "no": False,
            "off": False,
        }.items()
        for spelling in (word, word.title(), word.upper())
    },
}
_OCTAL = re.compile(r"[-+]?0[0-7]{1,22}")
_INTEGER = re.compile(r"[-+]?(0|[1-9][0-9]{0,19}|0[xX][0-9a-fA-F]{1,16}|0[oO][0-7]{1,22}|0[bB][01]{1,64})")
_FLOAT = re.compile(r"[-+]?(\.[0-9]+|[0-9]+(\.[0-9]*)?)([eE][-+]?[0-9]+)?")
_NOT_FINITE = re.compile(r"[-+]?\.(inf|Inf|INF)|\.(nan|NaN|NAN)")


def resolve(text: str, line: int) -> Any:
    if text in _WORDS:
        return _WORDS[text]
    if text[0] not in "+-.0123456789":
        return text
    digits = text.replace("_", "")
    if _OCTAL.fullmatch(digits):
        return int(digits, 8)
    if _INTEGER.fullmatch(digits):
        return int(digits, 0)
    if _FLOAT.fullmatch(digits) and math.isfinite(float(digits)):
        return float(digits)
    if _NOT_FINITE.fullmatch(text):
        raise ParseError(line, "has a number that JSON cannot hold")
    return text

"""Guesses at what a misspelt word was meant to be."""

from __future__ import annotations

import difflib
from collections.abc import Iterable


def closest(word: str, choices: Iterable[str]) -> str | None:
    """The choice that `word` most likely misspells, whatever its letter case."""
    by_lower = {choice.lower(): choice for choice in choices}
    matches = difflib.get_close_matches(word.lower(), by_lower, n=1, cutoff=0.7)
    return by_lower[matches[0]] if matches else None


def is_one_slip(word: str, meant: str) -> bool:
    """Whether one letter is missing, extra or wrong, or two neighbours are swapped."""
    start = next((at for at, letter in enumerate(word) if letter != meant[at : at + 1]), len(word))
    rest, meant_rest = word[start:], meant[start:]
    is_swapped = rest[1:2] + rest[:1] + rest[2:] == meant_rest
    return word != meant and (is_swapped or meant_rest == rest[1:] or meant_rest[1:] in (rest, rest[1:]))

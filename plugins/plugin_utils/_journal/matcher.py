"""What the rules say about a message, found without running every rule on every line."""

from __future__ import annotations

import itertools
import re
from dataclasses import dataclass

from .entry import MAX_MESSAGE, shorten
from .rules import Kind, Rule, Rules, admits

_MAX_CACHED = 8192
_LONGEST_CACHED = 1000
_LONGEST_CACHED_CHATTER = 300
"""Longer chatter is mostly container events, which never come twice."""

_Candidate = tuple[str, Rule, re.Pattern[str]]
"""A rule's pattern, with the text that it requires."""

# After this comes the error of the public registry, which a mirrored install never meant to reach.
_END_OF_MIRRORS = "]): "

_TOKEN = re.compile(r"\\.|\[\^?\]?(?:\\.|[^\]\\])*\]|\{\d*,?\d*\}|.", re.DOTALL)


@dataclass(frozen=True, slots=True)
class Hit:
    rule: Rule
    groups: dict[str, str]
    subject: str


@dataclass(frozen=True, slots=True)
class Verdict:
    milestones: tuple[Hit, ...] = ()
    resolves: tuple[Hit, ...] = ()
    waits: tuple[Hit, ...] = ()
    causes: tuple[Hit, ...] = ()
    pending: tuple[Hit, ...] = ()
    runs: tuple[Hit, ...] = ()
    only_resolves: bool = False
    names_sources: bool = False
    """Whether some of its rules are only for certain senders."""

    @classmethod
    def of(cls, hits: list[Hit]) -> Verdict:
        by_kind: dict[Kind, tuple[Hit, ...]] = dict.fromkeys(Kind, ())
        for hit in hits:
            by_kind[hit.rule.kind] += (hit,)
        return cls(
            by_kind[Kind.MILESTONE],
            by_kind[Kind.RESOLVES],
            by_kind[Kind.WAIT],
            by_kind[Kind.CAUSE],
            by_kind[Kind.PENDING],
            by_kind[Kind.RUN],
            only_resolves=len(by_kind[Kind.RESOLVES]) == len(hits),
            names_sources=any(hit.rule.source for hit in hits),
        )

    def sent_by(self, source: str) -> Verdict:
        """Without the rules that are for other senders."""
        hits = []
        for hit in (*self.milestones, *self.resolves, *self.waits, *self.causes, *self.pending, *self.runs):
            if not hit.rule.source or any(pattern.search(source) for pattern in hit.rule.source):
                hits.append(hit)
        return Verdict.of(hits) if hits else UNFAMILIAR


NOISE = Verdict()
UNFAMILIAR = Verdict()


def required_text(pattern: str) -> str:
    """The longest run of plain characters that every match must hold; empty if that is not certain."""
    if re.search(r"\(\?[a-zA-Z]+\)|\(\?#|\(\?[a-z]*x|\\[xuUN0-9]", pattern):
        return ""
    runs, depth = [""], 0
    for token in _TOKEN.findall(pattern):
        depth += (token == "(") - (token == ")")
        if depth == 0 and token == "|":
            return ""
        if depth == 0 and (token in "?*" or token[0] == "{"):
            runs[-1] = runs[-1][:-1]
            runs.append("")
        elif depth or token[0] in ")[.^$+" or (token[0] == "\\" and token[1].isalnum()):
            runs.append("")
        else:
            runs[-1] += token[-1]
    return max(runs, key=len)


def _shape(text: str) -> bytes:
    """Lines that differ only in ids, times and counts have one shape. A part's shape is part of the whole's."""
    return text.encode(errors="replace").translate(None, b"0123456789abcdef")


class Matcher:
    """Two bounded caches: the verdict by message, and the rules that could match at all by shape."""

    def __init__(self, rules: Rules) -> None:
        self.known: dict[str, Verdict] = {}
        self._by_shape: dict[bytes, list[_Candidate]] = {}
        patterns = [(required_text(each.pattern), rule, each) for rule in rules.all for each in rule.match]
        # The noise rules at the very start settle most lines, and nothing can overrule them.
        self._chatter = list(itertools.takewhile(lambda item: item[1].kind is Kind.NOISE, patterns))
        self._rest = [(_shape(item[0]).decode("latin-1"), item) for item in patterns[len(self._chatter) :]]

    def judge(self, text: str) -> Verdict:
        bare = (text if len(text) <= MAX_MESSAGE else shorten(text, MAX_MESSAGE)).strip()
        for required, rule, pattern in self._chatter:
            if required in bare and pattern.search(bare) and admits(rule, bare):
                verdict, longest = NOISE, _LONGEST_CACHED_CHATTER
                break
        else:
            verdict, longest = self._judge(bare), _LONGEST_CACHED
        if len(text) <= longest:
            if len(self.known) >= _MAX_CACHED:
                self.known.clear()
            self.known[text] = verdict
        return verdict

    def _candidates(self, text: str) -> list[_Candidate]:
        shape = _shape(text)
        candidates = self._by_shape.get(shape)
        if candidates is None:
            whole = shape.decode("latin-1")
            candidates = [candidate for part, candidate in self._rest if part in whole]
            if len(self._by_shape) >= _MAX_CACHED:
                self._by_shape.clear()
            if len(shape) <= _LONGEST_CACHED:
                self._by_shape[shape] = candidates
        return candidates

    def _judge(self, text: str) -> Verdict:
        """Rules are tried in order until a noise rule matches."""
        hits: list[Hit] = []
        for required, rule, pattern in self._candidates(text):
            if required not in text:
                continue
            part = text.partition(_END_OF_MIRRORS)[0] if rule.kind is Kind.CAUSE else text
            found = pattern.search(part)
            if found and not (hits and hits[-1].rule is rule) and admits(rule, part):
                if rule.kind is Kind.NOISE:
                    if not hits:
                        return NOISE
                    break
                groups = found.groupdict("")
                hits.append(Hit(rule, groups, groups.get("subject", "")))
        return Verdict.of(hits) if hits else UNFAMILIAR

"""The streaming engine: entries go in, and a short log and the state of the bootstrap come out."""

from __future__ import annotations

import re
from collections import deque
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field

from ...module_utils._text.durations import format_duration
from .causes import Causes, listed
from .digest import Digest, Selection
from .entry import MAX_MESSAGE, Entry, shorten
from .matcher import NOISE, UNFAMILIAR, Hit, Matcher, Verdict
from .progress import COMPLETE, Clock, Progress
from .rules import Rule, Rules
from .waits import Line, Wait, Waits

DOUBLE_WITHIN = 2
"""Seconds within which the same message from another sender is a copy."""

_MAX_RECENT = 2000
_ERROR = re.compile(
    r"^[EF]\d{4} |err(?:or)?\b|fail|fatal|panic|unable|cannot|can't|could not|couldn't|denied|refus|invalid"
    r"|timed out|not found|no such|killed|unexpected|exception|traceback|out of memory|segfault|^warning "
)
_SEVERE = re.compile(r"[EF]\d{4} ")
_VARIABLE = re.compile(r"(?<![a-f])[a-f]*+[0-9][0-9a-f]*")
_NARRATOR = re.compile(r"^(?:|bootkube.*|release-image.*|node-image.*|bootstrap-pivot.*|installer|.* record)$")
_BEFORE_BOOTKUBE = re.compile(r"release-image|node-image|pivot")
_OTHER_SENDERS = {"kubelet": ("hyperkube", "kubenswrapper"), "bootkube": ("cluster-bootstrap", "-render")}
_SYSTEMD = ("systemd", "init.scope")


@dataclass(slots=True)
class _Outcome:
    """What to show for one entry."""

    show: bool = False
    text: str | None = None
    """Our own words, in place of the log's."""
    notes: list[str] = field(default_factory=list)
    key: Hashable = None


def now_and_again(count: int) -> bool:
    """The first four times, and then at each doubling."""
    return count <= 4 or count & (count - 1) == 0


class Engine:
    def __init__(
        self,
        rules: Rules,
        grace: float,
        selection: Selection | None = None,
        max_lines: int = 2000,
        on_line: Callable[[str], None] | None = None,
    ) -> None:
        self.rules, self.grace = rules, grace
        self.read = 0
        self.recognised = False
        self.clock, self.progress = Clock(), Progress()
        self.waits, self.causes = Waits(grace), Causes(grace)
        self.digest = Digest(max_lines, on_line)
        self.latest: deque[Line] = deque(maxlen=100)
        """The last lines that were not noise."""
        self._matcher = Matcher(rules)
        self._selection = selection or Selection()
        self._senders: dict[int, tuple[str, float, _Outcome | None]] = {}
        self._silence = 0.0

    def feed(self, entries: list[Entry]) -> None:
        """This loop runs for every line, and most are noise: keep it short."""
        known, judge, unfold = self._matcher.known.get, self._matcher.judge, self._selection.include
        last = None
        for entry in entries:
            time, _, text, _ = entry
            if time != last and time is not None:
                last = time
                if (silence := self.clock.advance(time)) > self.grace:
                    self._silence = silence
            verdict = known(text) or judge(text)
            if verdict is not NOISE and (not verdict.only_resolves or self._ends_anything(verdict)):
                self._consider(entry, verdict)
            elif unfold:
                self._show(entry, _Outcome())
        self.read += len(entries)

    def _ends_anything(self, verdict: Verdict) -> bool:
        """Most manifests are accepted at the first try, and then their line is only chatter."""
        self.recognised = True
        return any(map(self._ends, verdict.resolves))

    def _ends(self, hit: Hit) -> bool:
        return self.waits.holds(hit.rule.name, hit.subject) or hit.rule.name in self.causes.ever_suspected

    def _consider(self, entry: Entry, verdict: Verdict) -> None:
        time, source, text, _ = entry
        now, number = self.clock.now, hash(text)
        first = self._senders.get(number)
        if first and first[0] != source and now - first[1] <= DOUBLE_WITHIN:
            # The copy takes the original's place if only the copy meets the user's selection.
            if (first[2] or self._selection.include) and self._show(entry, first[2] or _Outcome()):
                self._senders[number] = (first[0], first[1], None)
            return
        line = (time, source, text if len(text) <= MAX_MESSAGE else shorten(text, MAX_MESSAGE))
        outcome = _Outcome()
        if self.progress.moved_at is None and source.startswith("bootkube"):
            self.progress.moved_at = now
        if not verdict.resolves or verdict.waits:
            self.latest.append(line)
        if verdict is not UNFAMILIAR:
            self._apply(verdict, line, outcome)
        elif _is_news(source, line[2]):
            self._show_once(line, outcome)
        elif not self._selection.include:
            return
        withheld = (outcome.show or self._selection.include) and not self._show(entry, outcome)
        if len(self._senders) >= _MAX_RECENT:
            self._senders = dict(list(self._senders.items())[_MAX_RECENT // 2 :])
        self._senders[number] = (source, now, outcome if withheld else None)

    def _show(self, entry: Entry, outcome: _Outcome) -> bool:
        if not self._selection.allows(entry):
            return False
        time, source, text, _ = entry
        if self._silence:
            outcome.notes.append(f"after {format_duration(self._silence)} of silence")
            self._silence = 0
        if self._selection.include:
            self.digest.add((time, source, text), tuple(outcome.notes))
        else:
            line = (time, "", outcome.text) if outcome.text else (time, source, text)
            self.digest.add(line, tuple(outcome.notes), outcome.key)
        return True

    def _show_once(self, line: Line, outcome: _Outcome) -> None:
        outcome.key = _VARIABLE.sub("", line[2])
        outcome.show |= self.digest.count(outcome.key) == 1

    def _apply(self, verdict: Verdict, line: Line, outcome: _Outcome) -> None:
        self.recognised = True
        for hit in verdict.resolves:
            if self._ends(hit):
                self._resolve(hit, outcome)
        for hit in verdict.milestones:
            self._reach(hit, line, outcome)
        if self.progress.complete:
            if not verdict.milestones and verdict.causes:
                self._show_once(line, outcome)
            return
        wait = self._retry(verdict.waits[0], line, outcome) if verdict.waits else None
        for hit in verdict.causes:
            if not hit.rule.source or any(pattern.search(line[1]) for pattern in hit.rule.source):
                self._suspect(hit, line, wait, outcome)
                return
        if wait:
            self.causes.supersede(wait.key)
        elif verdict.causes:
            self._show_once(line, outcome)

    def _reach(self, hit: Hit, line: Line, outcome: _Outcome) -> None:
        rule, progress = hit.rule, self.progress
        attempt, new_step = progress.attempt, progress.is_new_step(hit)
        if not progress.reach(hit, line[0], self.clock.now):
            return
        outcome.text = None
        outcome.notes.append(rule.name if progress.attempt == attempt else f"{rule.name}, attempt {progress.attempt}")
        outcome.show |= now_and_again(self.digest.count(("milestone", rule.name, hit.subject))) or progress.complete
        passed = self.waits.resolve_if(lambda waiting: self._until(waiting) <= rule.order)
        if over := listed(wait.title for wait in passed if wait.announced):
            outcome.show = True
            outcome.notes.append(f"no longer waiting for {over}")
        self._note_cleared(self.causes.pass_milestone(rule.order, new_step), outcome)

    def _until(self, waiting: Rule) -> int:
        return self.rules.order(waiting.until or COMPLETE)

    def _resolve(self, hit: Hit, outcome: _Outcome) -> None:
        over = self.waits.resolve(hit.rule.name, hit.subject)
        for wait in over:
            if wait.announced:
                outcome.show = True
                self.progress.moved_at = self.clock.now
                outcome.text = f"Done waiting for {wait.title} ({wait.tally(self.clock.now)})"
        self._note_cleared(self.causes.resolve(hit.rule.name, hit.subject, [wait.key for wait in over]), outcome)

    def _note_cleared(self, ids: list[str], outcome: _Outcome) -> None:
        if ids and now_and_again(self.digest.count(("cleared", *ids))):
            outcome.show = True
            outcome.notes.append(f"clears {', '.join(ids)}")

    def _retry(self, hit: Hit, line: Line, outcome: _Outcome) -> Wait:
        now = self.clock.now
        wait = self.waits.note(hit, line, now)
        if wait.count == 1:
            if now_and_again(self.digest.count(("wait", hit.rule.name, hit.subject))) and self.waits.has_room(wait, 0):
                outcome.show = wait.announced = True
                outcome.text = wait.describe("Waiting", ", which is normal for a while")
        elif now - wait.began > wait.raise_at:
            if self.waits.has_room(wait, wait.raise_at):
                outcome.show = wait.announced = True
                outcome.text = wait.describe("Still waiting", f" ({wait.tally(now)})")
                outcome.notes.append("overdue")
            while wait.raise_at < now - wait.began:
                wait.raise_at = max(2 * wait.raise_at, 60)
        return wait

    def _suspect(self, hit: Hit, line: Line, wait: Wait | None, outcome: _Outcome) -> None:
        rule, position = hit.rule, self.progress.position
        subject = hit.subject or (wait.hit.subject if wait else "")
        lines = [*self._last_words(hit.groups["unit"]), line] if hit.groups.get("unit") else [line]
        counter = hit.groups.get("count", "")
        count = int(counter[:9]) if counter.isdecimal() else 0
        suspect = self.causes.note(rule, subject or hit.groups.get("unit", ""), lines, self.clock.now, count)
        # An excerpt may start anywhere, and the milestones that a restart replays disprove nothing.
        assumed = "release_image_pulling" if _BEFORE_BOOTKUBE.search(line[1] + suspect.subject) else "rendering"
        floor = self.rules.order(rule.until) or (self._until(wait.rule) if wait else 0)
        suspect.cleared_at = max(suspect.cleared_at, floor, (position or self.rules.order(assumed)) + 1)
        suspect.stage = max(suspect.stage, position)
        if wait:
            self.causes.tie(suspect, wait.key)
        if not suspect.stands:
            if not wait and not count:
                self._show_once(line, outcome)
            return
        if count and len(suspect.evidence) > 1:
            return
        key = (rule.name, suspect.subject, self.progress.attempt)
        if self.digest.count(key) == 1 and now_and_again(self.digest.count(("cause", rule.name, suspect.subject))):
            outcome.show, outcome.text, outcome.key = True, None, key
            outcome.notes.append(f"cause: {rule.name}")

    def _last_words(self, unit: str) -> list[Line]:
        """What a unit said before it exited. Text logs name the sender only, which resembles the unit."""
        stem = unit.removesuffix(".service")
        said = [line for line in list(self.latest)[:-1] if line[1] not in _SYSTEMD]
        senders = (stem, *_OTHER_SENDERS.get(stem, ()))
        own = [line for line in said if any(sender in line[1] for sender in senders)]
        return list({line[2]: line for line in (own or said)[-10:]}.values())[-4:]


def _is_news(source: str, text: str) -> bool:
    """Of the lines that no rule knows, these are shown: anyone's errors, and all that bootstrap's own scripts say."""
    return bool(_NARRATOR.match(source) or _SEVERE.match(text) or _ERROR.search(text.lower()))

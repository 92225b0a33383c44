"""Matches one host against Ansible host patterns.

Ansible's own matcher lists every host that fits, and warns when none does. That is too slow, and too loud, for a
question that each of thousands of hosts asks about itself.
"""

from __future__ import annotations

import fnmatch
import re
from collections.abc import Iterable, Sequence

from ansible.inventory.manager import split_host_pattern


class HostPattern:
    def __init__(self, patterns: Iterable[str]) -> None:
        """No pattern at all means every host. Raises ValueError for one that cannot be matched."""
        self._any: list[re.Pattern[str]] = []
        self._each: list[re.Pattern[str]] = []
        self._none: list[re.Pattern[str]] = []
        for term in split_host_pattern(list(patterns)):
            terms = {"&": self._each, "!": self._none}.get(term[0], self._any)
            terms.append(_compiled(term.lstrip("&!")))

    def matches(self, names: Sequence[str]) -> bool:
        """`names` are the host's own and those of its groups."""

        def fits(term: re.Pattern[str]) -> bool:
            return any(term.match(name) for name in names)

        return self.names_any_of(names) and all(map(fits, self._each)) and not any(map(fits, self._none))

    def names_any_of(self, names: Sequence[str]) -> bool:
        """Whether it takes in one of these hosts or groups, before any is taken out again."""
        return not self._any or any(term.match(name) for name in names for term in self._any)


def _compiled(term: str) -> re.Pattern[str]:
    if not term.startswith("~") and re.search(r"\[-?[0-9]*[:-]?[0-9]*\]$", term) and not term.endswith("[]"):
        raise ValueError("a position in a group, such as [0], moves to another cluster when the inventory changes")
    try:
        return re.compile(term[1:] if term.startswith("~") else fnmatch.translate(term))
    except re.error as error:
        raise ValueError(f"it is no valid regular expression ({error.msg})") from None

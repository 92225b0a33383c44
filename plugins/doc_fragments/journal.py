# GNU General Public License v3.0+ (see https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations


class ModuleDocFragment:
    DOCUMENTATION = r"""
options:
  grace_period:
    description:
      - How long a retry, or the time since the last milestone, may last before it is a cause.
      - It is journal time, as seconds or a duration such as V(90s) or V(15m).
    type: raw
    default: 15m
  include:
    description:
      - A regular expression, or a list of them. Show exactly the messages that match one, with none folded.
      - Like O(exclude) and O(where), it changes what is shown and never the diagnosis.
    type: raw
  exclude:
    description: A regular expression, or a list of them. Fold the messages that match one.
    type: raw
  where:
    description:
      - A JMESPath predicate. Fold the entries that it does not match.
      - An entry has C(message), C(identifier), C(unit), C(host), C(time) and C(priority), and the journal's own
        fields where the log keeps them.
    type: str
  extra_rules:
    description:
      - A rule file on the controller, or a list of such files and of single rules. They come before the built-in ones.
      - The format is in the collection's C(docs/reference/install-logs.md).
    type: raw
  max_lines:
    description: The most lines to return. Beyond it, the first and the last are kept.
    type: int
    default: 2000
attributes:
  action:
    description: Runs on the controller, and needs no Python on the host.
    support: full
  async:
    description: Can run with the C(async) keyword.
    support: none
  check_mode:
    description: Can run in check mode, with the same diagnosis.
    support: full
  diff_mode:
    description: Changes nothing on the host, so it has no diff.
    support: N/A
    details: The module only reads.
"""

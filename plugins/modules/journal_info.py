#!/usr/bin/python
# GNU General Public License v3.0+ (see https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: journal_info
short_description: Diagnose an OpenShift install from its saved logs
version_added: 0.1.0
description:
  - Reads a saved log on the controller, folds its noise away, and names the likeliest cause of a failed install.
  - A failing install does not fail the task. A log that cannot be read does.
  - Passwords, pull secrets, tokens and keys are redacted from the result.
author: The Fleetward maintainers
extends_documentation_fragment:
  - fleetward.openshift.journal
options:
  path:
    description:
      - A log in one of journalctl's formats, C(.openshift_install.log), an install folder, or a bundle from
        C(openshift-install gather bootstrap) or C(agent-gather). A file may be compressed with gzip or xz.
    type: str
    required: true
  show:
    description: Also print the filtered log, and the causes with their evidence.
    type: bool
    default: false
  max_expanded_mib:
    description: Fail when compressed data expands to more than this many MiB in all.
    type: int
    default: 4096
seealso:
  - module: fleetward.openshift.journal_watch
"""

EXAMPLES = r"""
- name: Diagnose a gather bundle
  fleetward.openshift.journal_info:
    path: log-bundle-20260114101500.tar.gz
  register: journal

- name: Read what was logged about one manifest
  fleetward.openshift.journal_info:
    path: bootkube.log
    include: 99-master-ssh
"""

RETURN = r"""
status:
  description:
    - How the newest attempt stands. V(failing) means that a cause stands, in any phase.
    - V(complete) means that bootstrap has completed and nothing has failed since. RV(phase) tells whether the whole
      install has.
  returned: when the log was read
  type: str
  choices: [complete, failing, in_progress, empty]
phase:
  description: Where the install failed, or else where it is. It is null for a file that is empty or is no log.
  returned: when the log was read
  type: str
  choices: [assets, infrastructure, hosts, bootstrap, operators, installed]
summary:
  description: The diagnosis in a sentence or two.
  returned: when the log was read
  type: str
stage:
  description: The last milestone up to V(complete), or null.
  returned: when the log was read
  type: str
  sample: api_up
timeline:
  description: Each milestone, with its C(milestone), C(attempt) and C(time), which is null if the log has no date.
  returned: when the log was read
  type: list
  elements: dict
waiting:
  description: The expected retries that are still open, each with its C(subject), C(count), C(since) and C(reason).
  returned: when the log was read
  type: list
  elements: dict
causes:
  description: The likeliest first, each with its C(id), C(summary), C(remedy), C(evidence) and C(count).
  returned: when the log was read
  type: list
  elements: dict
unexplained:
  description: The last five errors since the last milestone that no rule knows.
  returned: when the log was read
  type: list
  elements: str
lines:
  description: The filtered log.
  returned: when the log was read
  type: list
  elements: str
stats:
  description: How many lines were C(read), which is always the sum of C(shown) and C(folded).
  returned: when the log was read
  type: dict
files:
  description: The logs that were read.
  returned: when the log was read
  type: list
  elements: str
findings:
  description: An error for each cause, a warning for an unfinished bootstrap, and V(unknown) for what was not read.
  returned: always
  type: list
  elements: dict
actions:
  description: Always empty.
  returned: always
  type: list
  elements: dict
"""

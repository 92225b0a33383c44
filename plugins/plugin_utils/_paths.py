"""Where a relative path that a user gives starts."""

from __future__ import annotations

import os


def locate(path: str, playbook_dir: str) -> str:
    """A relative path starts at the playbook's folder if it exists there, and else at the working directory."""
    if not path.strip():
        return path
    path = os.path.expanduser(path)
    beside_playbook = os.path.join(playbook_dir, path)
    ours = os.path.realpath(playbook_dir) == os.path.realpath(
        os.path.join(os.path.dirname(__file__), "../../playbooks")
    )
    return os.path.abspath(beside_playbook if not ours and os.path.exists(beside_playbook) else path)

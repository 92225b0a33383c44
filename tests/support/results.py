"""Short views of a module's result, or of a cluster's entry in a report."""

import json
from collections import Counter


def outcomes(result):
    return dict(Counter(action["outcome"] for action in result["actions"]))


def names(result, outcome):
    return sorted(action["resource"]["name"] for action in result["actions"] if action["outcome"] == outcome)


def codes(result, severity=None):
    return sorted({finding["code"] for finding in result["findings"] if severity in (None, finding["severity"])})


def backups(folder):
    return [json.loads(path.read_text()) for path in sorted(folder.rglob("*Z-*.json"))]


def assert_one_sentence(result, *mentions):
    assert result.get("failed"), result
    message = result["msg"]
    assert "\n" not in message
    assert message.endswith((".", "?"))
    assert len(message) < 400
    for mention in mentions:
        assert mention in message

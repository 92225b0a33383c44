"""One YAML or JSON document from a user's file, within limits and without quoting its content."""

from __future__ import annotations

import json
from typing import Any

import yaml

from ._errors import InputError
from ._text import MIB, read_text

MAX_DEPTH = 100
MAX_ALIASES = 1000

_Loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)


def load_document(path: str, what: str, limit: int = 16 * MIB) -> Any:
    """The data in a file, or None when it holds none. `what` names the file in errors."""
    return parse_document(read_text(path, what, limit), f"The {what} {path}")


def parse_document(text: str, subject: str) -> Any:
    if text.lstrip().startswith("{"):
        try:
            return json.loads(text)
        except RecursionError:
            raise InputError(f"{subject} is nested too deeply.") from None
        except ValueError:
            pass  # YAML's flow style also starts with a brace, and its errors give the line too.
    try:
        _enforce_limits(text, subject)
        documents = [document for document in yaml.load_all(text, Loader=_Loader) if document is not None]
    except yaml.MarkedYAMLError as error:
        if "nesting" in str(error.problem):
            raise InputError(f"{subject} is nested deeper than the limit of {MAX_DEPTH} levels.") from None
        # The library's own message quotes the line, which may hold a key.
        line = f" at line {error.problem_mark.line + 1}" if error.problem_mark else ""
        raise InputError(f"{subject} is not valid YAML or JSON{line}.") from None
    except (yaml.YAMLError, ValueError):
        raise InputError(f"{subject} is not valid YAML or JSON.") from None
    if len(documents) > 1:
        raise InputError(f"{subject} holds {len(documents)} YAML documents, where one is expected.")
    return documents[0] if documents else None


def _enforce_limits(text: str, subject: str) -> None:
    """Scan the events first: the C loader recurses, and deep nesting would crash the process."""
    depth = aliases = 0
    for event in yaml.parse(text, Loader=_Loader):
        depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
        aliases += isinstance(event, yaml.AliasEvent)
        if depth > MAX_DEPTH:
            raise InputError(f"{subject} is nested deeper than the limit of {MAX_DEPTH} levels.")
        if aliases > MAX_ALIASES:
            raise InputError(f"{subject} has more than the limit of {MAX_ALIASES} YAML aliases.")

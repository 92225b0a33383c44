"""Built-in checks that are written in the users' format, inside a Python file because Ansible packs no data files."""

from __future__ import annotations

from textwrap import dedent

from ..._model.check import Check
from ..._text.documents import parse_document
from .decide import as_check
from .definition import Definition


def built_in(yaml_text: str) -> Check:
    """The text is one item of a check file's `checks`, with the further key `sets`.

    Its expressions are compiled when it first runs. The unit tests try its examples.
    """
    written = parse_document(dedent(yaml_text), "A built-in check")
    sets = tuple(written.pop("sets", ()))
    return as_check(Definition.of(written), sets)

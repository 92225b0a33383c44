"""The objects inside RHACM's Policies and ConfigurationPolicies, and inside OpenShift's Templates."""

from __future__ import annotations

import copy
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from .._checks.crd_fields.paths import Path
from .._checks.crd_fields.problems import Unchecked
from .._model.data import dig, list_at, text_at
from .documents import Document, has_identity
from .parsing import parse_documents
from .treatment import POLICY_TEMPLATE, Treatment

POLICY_GROUP = "policy.open-cluster-management.io"
RAW_TEMPLATES = "object-templates-raw"

_FILLED_IN = "__templated__"
# The hub's actions come first, since one may stand inside an action of the managed cluster.
_ACTIONS = (
    re.compile(r"\{\{-?\s*hub\b(.{0,5000}?)\bhub\s*-?\}\}", re.DOTALL),
    re.compile(r"\{\{-?(.{0,5000}?)\}\}", re.DOTALL),
)
_SILENT_ACTION = re.compile(r"\s*(?:/\*|(?:if|else|end|range|with|define|break|continue)\b|\$\w+\s*:?=)")
_ALONE_ON_ITS_LINE = re.compile(rf"^[ \t]*(?:{_FILLED_IN}[ \t]*)+$", re.MULTILINE)


@dataclass(frozen=True, slots=True)
class InnerObject:
    document: Document
    path: Path
    """Where it is in the outermost object."""
    treatment: Treatment

    @property
    def name(self) -> str:
        return re.sub(rf"\{{\{{.*?(\}}\}}|$)|{_FILLED_IN}", "{{...}}", self.document.name)


def is_template(document: Document) -> bool:
    return document.kind == "Template" and document.api.group in ("template.openshift.io", "")


def own_treatment(document: Document, treatment: Treatment) -> Treatment:
    """The treatment of an object that may have templates in its own fields."""
    if document.api.group == POLICY_GROUP and document.kind != "Policy":
        return treatment.with_placeholders([POLICY_TEMPLATE])
    return treatment


def inner_objects(document: Document, treatment: Treatment, path: Path = ()) -> Iterator[InnerObject | Unchecked]:
    """Each object at any depth, the outer ones first. A part that holds no object that can be checked is said so."""
    for found in _children(document, treatment):
        if isinstance(found, Unchecked):
            yield replace(found, path=(*path, *found.path))
            continue
        value, steps, inherited = found
        if not has_identity(value):
            yield Unchecked((*path, *steps), "It has no plain apiVersion and kind, so it was not checked.")
            continue
        child = Document(document.source, value)
        yield InnerObject(child, (*path, *steps), inherited)
        yield from inner_objects(child, inherited, (*path, *steps))


_Child = tuple[Any, Path, Treatment]


def _children(document: Document, treatment: Treatment) -> Iterator[_Child | Unchecked]:
    treatment = replace(treatment, edits=())
    if is_template(document):
        yield from _in_template(document, treatment)
    elif (document.api.group, document.kind) == (POLICY_GROUP, "Policy"):
        yield from _in_policy(document, treatment)
    elif (document.api.group, document.kind) == (POLICY_GROUP, "ConfigurationPolicy"):
        yield from _object_templates(list_at(document.data, "spec", "object-templates"), "object-templates", treatment)
        if text_at(document.data, "spec", RAW_TEMPLATES).strip():
            yield from _in_raw_templates(document, treatment)


def _in_template(document: Document, treatment: Treatment) -> Iterator[_Child]:
    """Only the parameters that a Template declares are filled in."""
    names = [re.escape(text_at(parameter, "name")) for parameter in list_at(document.data, "parameters")]
    treatment = treatment.with_placeholders(rf"\$\{{\{{?{name}\}}" for name in names)
    for index, value in enumerate(list_at(document.data, "objects")):
        yield value, ("objects", index), treatment


def _in_policy(document: Document, treatment: Treatment) -> Iterator[_Child]:
    treatment = replace(treatment.with_placeholders([POLICY_TEMPLATE]), for_other_clusters=True)
    action = text_at(document.data, "spec", "remediationAction")
    for index, entry in enumerate(list_at(document.data, "spec", "policy-templates")):
        value = dig(entry, "objectDefinition")
        # A Policy hands its remediationAction down to the policies in it.
        if action and text_at(value, "apiVersion").startswith(POLICY_GROUP) and isinstance(value.get("spec"), dict):
            value = copy.copy(value)
            value["spec"] = copy.copy(value["spec"])
            value["spec"].setdefault("remediationAction", action.lower())
        yield value, ("spec", "policy-templates", index, "objectDefinition"), treatment


def _object_templates(entries: list[Any], key: str, treatment: Treatment) -> Iterator[_Child]:
    for index, entry in enumerate(entries):
        in_policy = treatment.in_policy(text_at(entry, "complianceType"))
        yield dig(entry, "objectDefinition"), ("spec", key, index, "objectDefinition"), in_policy


def _in_raw_templates(document: Document, treatment: Treatment) -> Iterator[_Child | Unchecked]:
    """The text is YAML only once it is rendered. Without its actions, it shows each branch and each loop once."""
    path = ("spec", RAW_TEMPLATES)
    text = text_at(document.data, *path)
    for action in _ACTIONS:
        text = action.sub(_stand_in, text)
    # Blank lines in front give each value the line that it has in the file.
    text = "\n" * (document.line(path) or 0) + _ALONE_ON_ITS_LINE.sub("", text)
    values = [value for _line, value in parse_documents(text, allow_duplicates=True)]
    if len(values) == 1 and isinstance(values[0], list):
        yield from _object_templates(values[0], RAW_TEMPLATES, treatment.with_placeholders([_FILLED_IN]))
    else:
        yield Unchecked(path, "It can be read only once its templates are rendered.")


def _stand_in(action: re.Match[str]) -> str:
    """An action that prints nothing leaves only its line breaks, so that lines keep their numbers."""
    if _SILENT_ACTION.match(action[1].removeprefix("-")):
        return "\n" * action[0].count("\n")
    return _FILLED_IN

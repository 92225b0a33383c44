"""The parts of objects that no message, report or plan may show.

A check decides on the real object. All that it says is made from a copy in which those parts are hidden, so no
expression can reach them, however it is written.
"""

from __future__ import annotations

import base64
import hashlib
import re
from typing import Any

from ..._model.data import Json, dict_at, dig, text_at
from ..._model.merge_patch import Path, at_path, merged
from .selection import is_kind

HIDDEN = "(hidden)"

_TOKEN_KINDS = ("OAuthAccessToken", "UserOAuthAccessToken", "OAuthAuthorizeToken")
_TOKEN_FIELDS = ("authorizeToken", "refreshToken", "codeChallenge", "state")
_FIELDS = {
    "Secret": ("data", "stringData"),
    "OAuthClient": ("secret", "additionalSecrets"),
    "MachineConfig": ("spec.config",),
    "ControllerConfig": ("spec.internalRegistryPullSecret",),
    "Route": ("spec.tls.key",),
    **dict.fromkeys(_TOKEN_KINDS, _TOKEN_FIELDS),
}
# What says which files and units an Ignition config has, and nothing of their content.
_IGNITION_OUTLINE = ("path", "name", "version")

_COPY_OF_OBJECT = re.compile(r"last-applied|/original\Z|/applied\Z")
_SECRET_WORD = re.compile(r"token|passw|secret\.value", re.IGNORECASE)
_LONGEST_PLAIN_ANNOTATION = 100
_URL_CREDENTIALS = re.compile(r"(?<=://)[^/\s@:]*:[^/\s]*(?=@)")
_EMBEDDED_SECRET = re.compile(r"""PRIVATE KEY-----|\bkind\\?["']?:\s*\\?["']?Secret\b""")


def confidential_paths(kind: str) -> list[Path]:
    for known, fields in _FIELDS.items():
        if is_kind(kind, known):
            return [tuple(field.split(".")) for field in fields]
    return []


def is_copy_of_object(annotation: str) -> bool:
    """Tools such as kubectl keep the whole object, as they last applied it, in an annotation."""
    return bool(_COPY_OF_OBJECT.search(annotation))


def is_named_by_its_token(data: Json, kind: str) -> bool:
    """Before OpenShift 4.6, the name of a token's object was the token. Since then it is a hash."""
    return is_kind(kind, *_TOKEN_KINDS) and not text_at(data, "metadata", "name").startswith("sha256~")


def redacted(data: Json, kind: str) -> Json:
    """A copy that may be shown. The keys of what is hidden stay, so a message can list a Secret's keys."""
    shown = {key: _redacted_value(value) for key, value in data.items()}
    paths = confidential_paths(kind)
    outline = _IGNITION_OUTLINE if is_kind(kind, "MachineConfig") else ()
    for path in paths:
        if dig(data, *path) is not None:
            shown = merged(shown, at_path(path, _hidden(dig(data, *path), outline)))
    for key, value in dict_at(data, "metadata", "annotations").items():
        if is_copy_of_object(key) or (paths and _may_repeat_a_secret(key, str(value), data)):
            shown = merged(shown, at_path(("metadata", "annotations", key), HIDDEN))
    if is_named_by_its_token(data, kind):
        digest = hashlib.sha256(text_at(data, "metadata", "name").encode(errors="replace")).hexdigest()
        shown = merged(shown, {"metadata": {"name": f"hidden-{digest[:12]}", "selfLink": None}})
    return shown


def _redacted_value(value: Any) -> Any:
    """Templates, policies and the like hold other objects, as maps or as text, and a Secret may be among them."""
    if isinstance(value, dict):
        return redacted(value, text_at(value, "kind"))
    if isinstance(value, list):
        return [_redacted_value(item) for item in value]
    if isinstance(value, str):
        return HIDDEN if _EMBEDDED_SECRET.search(value) else _URL_CREDENTIALS.sub(HIDDEN, value)
    return value


def _hidden(value: Any, outline: tuple[str, ...]) -> Any:
    if isinstance(value, dict):
        return {
            key: item if key in outline and isinstance(item, str) else _hidden(item, outline)
            for key, item in value.items()
        }
    if isinstance(value, list):
        return [_hidden(item, outline) for item in value]
    return HIDDEN


def _may_repeat_a_secret(key: str, value: str, data: Json) -> bool:
    """OpenShift itself puts a service account's token in an annotation of its pull secret."""
    if _SECRET_WORD.search(key) or len(value) > _LONGEST_PLAIN_ANNOTATION or "{" in value:
        return True
    for encoded in dict_at(data, "data").values():
        if any(form and form in value for form in (str(encoded), _decoded(str(encoded)))):
            return True
    return False


def _decoded(encoded: str) -> str:
    try:
        return base64.b64decode(encoded).decode().strip()
    except ValueError:
        return ""

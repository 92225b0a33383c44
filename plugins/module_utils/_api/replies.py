"""What a reply means: the data that was asked for, or one of our errors. Errors are translated here and only here."""

from __future__ import annotations

import json
from http.client import responses

from .._model.data import Json
from .._model.request_errors import ClusterError, Conflict, Expired, Forbidden, NoAnswer, NotFound, Refused
from .._text.display import one_line
from .transport import Reply

_REFUSALS = {403: Forbidden, 404: NotFound, 409: Conflict, 410: Expired}
# How an API server answers for a group that it does not serve.
_NO_SUCH_API = b"404 page not found"


def decode(reply: Reply) -> Json | None:
    """The JSON object in a reply, if it holds one."""
    try:
        data = json.loads(reply.body)
    except (ValueError, RecursionError):
        return None
    return data if isinstance(data, dict) else None


def not_an_api(reply: Reply, prefix: str) -> NoAnswer:
    is_html = "html" in reply.content_type or reply.body.lstrip().startswith(b"<")
    content = "an HTML page" if is_html else "something other than a whole Kubernetes API reply"
    return NoAnswer(f"{prefix}: it answered {_status(reply)} with {content}; check the address and any proxy.")


def failure(reply: Reply, prefix: str, quote_server: bool = True) -> ClusterError:
    """The error for a reply that is not a success. `prefix` says what could not be done, and where."""
    data = decode(reply) or {}
    status = data if data.get("kind") == "Status" else {}
    said = one_line(status.get("message", "")).rstrip(".")
    detail = f" ({said})" if said and quote_server else ""
    if reply.status == 401:
        return Refused(f"{prefix}: the credentials were rejected ({_status(reply)}); log in again.", 401)
    if reply.status == 403 and (" cannot " in said or not said):
        return Forbidden(f"{prefix}: {_missing_right(said)} ({_status(reply)}).", 403, status)
    if reply.status >= 500:
        return NoAnswer(f"{prefix}: it answered {_status(reply)}{detail}.")
    if reply.status < 400 or (reply.status in (404, 409, 410) and not status and reply.body.strip() != _NO_SUCH_API):
        return not_an_api(reply, prefix)
    kind = _REFUSALS.get(reply.status, Refused)
    return kind(f"{prefix}: it answered {_status(reply)}{detail}.", reply.status, status)


def _missing_right(said: str) -> str:
    user = said.partition('User "')[2].partition('" cannot ')[0]
    if not user:
        return "access is forbidden"
    return f"user {user} lacks the right" + (" to impersonate" if "cannot impersonate" in said else "")


def _status(reply: Reply) -> str:
    return f"{reply.status} {responses.get(reply.status, '')}".rstrip()

"""The lab's own client. It shares no code with the collection's, so tests can check that one's work with it."""

from __future__ import annotations

import json
import ssl
from pathlib import Path
from typing import Any

import urllib3

from ...module_utils._model.data import Json, list_at, text_at
from .errors import ApiError

USER_AGENT = "lab"
CONNECTIONS = 8


class Api:
    def __init__(self, url: str, ca_file: Path, token: str) -> None:
        self.url = url
        self._headers = {"Authorization": f"Bearer {token}", "User-Agent": USER_AGENT}
        tls = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        tls.load_verify_locations(ca_file)
        self._pool = urllib3.PoolManager(ssl_context=tls, maxsize=CONNECTIONS, timeout=60, retries=False)

    def request(self, method: str, path: str, body: Json | None = None, accept: str = "application/json") -> Any:
        content_type = "application/merge-patch+json" if method == "PATCH" else "application/json"
        headers = {**self._headers, "Accept": accept, "Content-Type": content_type}
        payload = None if body is None else json.dumps(body, default=str)
        reply = self._pool.request(method, self.url + path, body=payload, headers=headers)
        answer: Any = json.loads(reply.data) if reply.data.startswith(b"{") else reply.data.decode()
        if reply.status >= 300:
            message = text_at(answer, "message") if isinstance(answer, dict) else answer
            fields = {text_at(cause, "field") for cause in list_at(answer, "details", "causes")}
            raise ApiError(reply.status, message, sorted(fields - {""}))
        return answer

    def get(self, path: str) -> Any:
        return self.request("GET", path)

    def find(self, path: str) -> Any:
        """What is at a path, or None."""
        try:
            return self.get(path)
        except ApiError as error:
            if error.status != 404:
                raise
        return None

    def patch(self, path: str, body: Json) -> Any:
        return self.request("PATCH", path, body)

    def delete(self, path: str) -> None:
        """Delete an object or a whole collection at once. One that is not there is fine."""
        try:
            self.request("DELETE", path, {"kind": "DeleteOptions", "apiVersion": "v1", "gracePeriodSeconds": 0})
        except ApiError as error:
            if error.status != 404:
                raise

    def close(self) -> None:
        self._pool.clear()

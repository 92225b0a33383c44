"""The schemas of built-in and aggregated kinds, from a server's OpenAPI document in version 2 or 3.

Such a kind is decoded into Go types. So only its fields and their types count: a null is taken anywhere, and what the
document says of required fields and enums is not what the server enforces.
"""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from ..._model.data import Json, dict_at, list_at, text_at
from ..._model.kinds import Api
from . import formats
from .schema import OBJECT_META, Schema

_ANYTHING = Schema(preserves=True, nullable=True)
# The Go types that decode themselves, and take more than their schema says.
_BY_NAME = {
    "Quantity": Schema(("string", "number"), nullable=True, format=formats.QUANTITY),
    "IntOrString": Schema(("integer", "string"), nullable=True),
    "RawExtension": _ANYTHING,
    "ObjectMeta": OBJECT_META,
}
_FORMATS = {"byte": formats.BASE64, "date-time": "date-time"}
_INT32 = {"minimum": -(2**31), "maximum": 2**31 - 1}


class OpenApi:
    def __init__(self, document: Json) -> None:
        self._raw = dict_at(document, "components", "schemas") or dict_at(document, "definitions")
        self._parsed: dict[str, Schema] = {}
        self._names: dict[tuple[str, ...], str] = {}
        for name, raw in self._raw.items():
            for kind in list_at(raw, "x-kubernetes-group-version-kind"):
                self._names[tuple(text_at(kind, key) for key in ("group", "version", "kind"))] = name

    def schema_of(self, api: Api) -> Schema | None:
        name = self._names.get((api.group, api.version, api.kind))
        schema = self._named(name) if name else None
        return replace(schema, is_resource=True) if schema and schema.properties else None

    def _named(self, name: str) -> Schema:
        # An aggregated server's copy of a shared type may have a suffix such as `_v2`.
        type_name = name.rpartition(".")[2].partition("_")[0]
        if type_name in _BY_NAME and "apimachinery" in name:
            return _BY_NAME[type_name]
        if name not in self._parsed:
            # A type may hold itself. So it is remembered first, and given its properties afterwards.
            raw = dict_at(self._raw, name)
            properties: dict[str, Schema] = {}
            self._parsed[name] = Schema(("object",), properties, nullable=True) if raw.get("properties") else _ANYTHING
            if raw.get("properties"):
                properties.update(self._properties(raw))
            else:
                self._parsed[name] = self._parse(raw)
        return self._parsed[name]

    def _properties(self, raw: Any) -> dict[str, Schema]:
        return {key: self._parse(child) for key, child in dict_at(raw, "properties").items()}

    def _parse(self, raw: Any) -> Schema:
        # Version 3 wraps a reference in allOf when it has a description or a default.
        reference = text_at(raw, "$ref") or text_at(next(iter(list_at(raw, "allOf")), None), "$ref")
        if reference:
            return self._named(reference.rpartition("/")[2])
        kind, text_format = text_at(raw, "type"), text_at(raw, "format")
        if text_format == "int-or-string":
            return _BY_NAME["IntOrString"]
        if kind == "array":
            return Schema((kind,), items=self._parse(dict_at(raw, "items")), nullable=True)
        if kind in ("string", "integer", "number", "boolean"):
            limits = _INT32 if text_format == "int32" else {}
            return Schema((kind,), nullable=True, format=_FORMATS.get(text_format, ""), limits=limits)
        if dict_at(raw, "additionalProperties"):
            return Schema(("object",), additional=self._parse(raw["additionalProperties"]), nullable=True)
        properties = self._properties(raw)
        return Schema(("object",), properties, nullable=True) if properties else _ANYTHING

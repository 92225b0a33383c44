"""Seeded random structural schemas, and objects that stray from them."""

import copy
import random

from .crd_shapes import EMBEDDED, INT_OR_STRING, OPEN, PRESERVE, add_version, as_v1beta1, crd, instance

KEYS = ("alpha", "beta", "gamma", "delta", "Alpha", "a.b/c", "status", "items")
STRAY_KEYS = (*KEYS, "extra", "kind", "metadata")
SCALARS = {"string": ("one", "two", ""), "integer": (0, 1, 7), "number": (0.5, 2, 7.25), "boolean": (True, False)}
BOUNDS = {"string": {"maxLength": 3}, "integer": {"minimum": 0, "maximum": 7}, "number": {"maximum": 7.25}}
FAULTS = ("other text", 8, -1, 1.5, 3.0, True, None, None, [], ["one"], {}, {"extra": 1})


class Generator:
    def __init__(self, seed):
        self._random = random.Random(seed)

    def case(self, kind, group, objects, legacy_allowed):
        """A CRD, and objects of its version v1. Each version is a random part of the schema that the objects follow."""
        legacy = legacy_allowed and self._chance(0.4)
        prunes = not legacy or self._chance(0.5)
        self._defaults = not legacy
        whole = {"type": "object", "properties": {"spec": self._record(4), "status": self._record(2)}}
        if self._chance(0.15):
            whole[PRESERVE] = True
        fields = {"subresources": {"status": {}}} if self._chance(0.4) else {}
        if fields:
            whole.pop(PRESERVE, None)  # Old servers refuse the two together.
        if self._chance(0.35):
            definition = crd(kind, group, "v2", self._part_of(whole), **fields)
            definition = add_version(definition, "v1", self._part_of(whole), **fields)
        else:
            definition = crd(kind, group, "v1", whole, **fields)
        if legacy:
            definition = as_v1beta1(definition, preserveUnknownFields=not prunes)
        return definition, [self._instance(definition, whole, f"object-{number}") for number in range(objects)]

    def _chance(self, probability):
        return self._random.random() < probability

    def _schema(self, depth):
        makers = [self._scalar] * 3 + [lambda _: dict(INT_OR_STRING), lambda _: {PRESERVE: True}, lambda _: dict(OPEN)]
        if depth:
            makers += [self._record] * 4 + [self._array, self._array, self._map, self._map, self._embedded]
        schema = self._random.choice(makers)(depth - 1)
        return {**schema, "nullable": True} if self._chance(0.15) else schema

    def _scalar(self, _depth):
        kind = self._random.choice(list(SCALARS))
        schema = {"type": kind}
        if self._chance(0.2) and kind != "number":
            schema["enum"] = list(SCALARS[kind][:2])
        elif self._chance(0.2):
            schema.update(BOUNDS.get(kind, {}))
        if self._defaults and self._chance(0.2):
            schema["default"] = SCALARS[kind][0]
        return schema

    def _record(self, depth):
        keys = self._random.sample(KEYS, self._random.randint(2 if depth > 1 else 0, 4))
        schema = {"type": "object", "properties": {key: self._schema(depth) for key in keys}}
        if keys and self._chance(0.3):
            schema["required"] = keys[:1]
        if self._chance(0.3):
            schema[PRESERVE] = True
        if self._chance(0.1):
            schema["additionalProperties"] = True
        return schema

    def _array(self, depth):
        extra = {PRESERVE: True} if self._chance(0.3) else {"maxItems": 2} if self._chance(0.2) else {}
        return {"type": "array", "items": self._schema(depth), **extra}

    def _map(self, depth):
        values = True if self._chance(0.3) else self._schema(depth)
        return {"type": "object", "additionalProperties": values, **({PRESERVE: True} if self._chance(0.2) else {})}

    def _embedded(self, depth):
        properties = {"spec": self._schema(depth)}
        return {
            "type": "object",
            EMBEDDED: True,
            "properties": properties,
            **({PRESERVE: True} if self._chance(0.5) else {}),
        }

    def _part_of(self, whole):
        schema = copy.copy(whole)
        if not whole.get(EMBEDDED) and "properties" in whole:
            kept = [
                key for key in whole["properties"] if key in (*whole.get("required", ()), "spec") or self._chance(0.85)
            ]
            schema["properties"] = {key: self._part_of(whole["properties"][key]) for key in kept}
        for key in ("items", "additionalProperties"):
            if isinstance(whole.get(key), dict):
                schema[key] = self._part_of(whole[key])
        for key in (PRESERVE, "nullable"):
            if "type" in whole and self._chance(0.15):
                schema.pop(key, None)
        return schema

    def _instance(self, definition, whole, name):
        # At most one fault, so that a refusal that we foresee cannot hide one that we do not.
        self._faults = int(self._chance(0.5))
        content = self._object(whole, ("extra", "alpha"))
        if self._chance(0.6):
            content.pop("status", None)
        return instance(definition, name, **content, metadata=self._metadata())

    def _fault(self):
        if self._faults and self._chance(0.12):
            self._faults = 0
            return True
        return False

    def _metadata(self):
        choices = {
            "labels": {"a.b/c": "one"},
            "annotations": {"extra": "two"},
            "extra": {"alpha": 1},
            "Labels": {"a": "b"},
        }
        return {key: value for key, value in choices.items() if self._chance(0.25)}

    def _value(self, schema):
        if self._fault():
            return copy.deepcopy(self._random.choice(FAULTS))
        if schema.get("nullable") and "enum" not in schema and self._chance(0.3):
            return None
        kind = schema.get("type")
        if kind == "object":
            return self._object(schema, STRAY_KEYS)
        if kind == "array":
            return [self._value(schema["items"]) for _ in range(self._random.randint(0, 2))]
        if kind:
            return self._random.choice(schema.get("enum") or SCALARS[kind])
        return self._anything(2) if schema.get(PRESERVE) else self._random.choice((3, "three"))

    def _object(self, schema, stray_keys):
        declared, additional = schema.get("properties", {}), schema.get("additionalProperties")
        value = {}
        for key in self._random.sample(stray_keys, self._random.randint(0, 2)):
            if key not in declared:
                value[key] = self._value(additional) if isinstance(additional, dict) else self._anything(2)
        for key, child in declared.items():
            if not self._fault() if key in schema.get("required", ()) else self._chance(0.85):
                value[key] = self._value(child)
        if schema.get(EMBEDDED):
            value.update(apiVersion="v1", kind="Inner", metadata={"name": "inner", **self._metadata()})
            if self._fault():
                del value[self._random.choice(("apiVersion", "kind"))]
        return value

    def _anything(self, depth):
        roll = self._random.random()
        if depth and roll < 0.4:
            return {key: self._anything(depth - 1) for key in self._random.sample(STRAY_KEYS, 2)}
        if depth and roll < 0.55:
            return [self._anything(depth - 1) for _ in range(2)]
        return self._random.choice(("one", 2, True, None))

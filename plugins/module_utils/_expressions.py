"""JMESPath expressions that users write."""

from __future__ import annotations

from typing import Any

from ._errors import InputError
from ._text.display import one_line

try:
    import jmespath
    from jmespath.exceptions import JMESPathError, JMESPathTypeError
    from jmespath.functions import Functions
except ImportError:
    HAS_JMESPATH = False
else:
    HAS_JMESPATH = True


class Expression:
    """A compiled expression. Its errors name the option, and never the data it was run on."""

    def __init__(self, source: object, option: str) -> None:
        if not HAS_JMESPATH:
            raise InputError("The Python package jmespath is missing; install it with: pip install jmespath")
        self._subject = f"The JMESPath expression for {option}, '{one_line(source, 120)}',"
        if not isinstance(source, str) or not source.strip():
            raise InputError(f"{self._subject} must be a string that is not empty.")
        try:
            self._compiled = jmespath.compile(source)
            self._check_calls(self._compiled.parsed)
        except JMESPathError as error:
            position = getattr(error, "lex_position", getattr(error, "lexer_position", len(source)))
            raise InputError(f"{self._subject} is not valid at character {position + 1}.") from None
        except RecursionError:
            raise InputError(f"{self._subject} is nested too deeply.") from None

    def _check_calls(self, node: Any) -> None:
        """The library finds a wrong call only when it reaches it, which may be never or too late."""
        if not isinstance(node, dict):
            return
        if node["type"] == "function_expression":
            name, given = node["value"], len(node["children"])
            function = Functions.FUNCTION_TABLE.get(name)
            if function is None:
                raise InputError(f"{self._subject} calls the unknown function {name}().")
            signature = function["signature"]
            if given < len(signature) or (given > len(signature) and not signature[-1].get("variadic")):
                raise InputError(f"{self._subject} gives {name}() the wrong number of arguments.")
        for child in node["children"]:
            self._check_calls(child)

    def search(self, data: Any) -> Any:
        try:
            return self._compiled.search(data)
        except JMESPathTypeError as error:
            raise InputError(
                f"{self._subject} gives {error.function_name}() a value of type {error.actual_type}, "
                f"where it needs {' or '.join(error.expected_types)}."
            ) from None
        except (JMESPathError, TypeError, ValueError):
            raise InputError(f"{self._subject} compares or combines values of different types.") from None

    def matches(self, data: Any) -> bool:
        """Truth as JMESPath has it: everything but null, false and empty values. Zero is true."""
        value = self.search(data)
        return not (value is None or value is False or value in ("", [], {}))

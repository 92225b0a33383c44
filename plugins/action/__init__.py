"""Ansible imports this before any of the actions."""

from ..plugin_utils import _bytecode

_bytecode.use_for_imports()

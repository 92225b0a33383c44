"""Reads that several checks share.

A read of the same objects with another `reduce` costs no further request, if it is among a check's `reads`.
"""

from __future__ import annotations

from ..._model.kinds import CLUSTER_OPERATORS, CLUSTER_VERSIONS
from ..._model.source import Read
from .kinds import MACHINE_CONFIG_POOLS, NODES
from .nodes import Node
from .pools import Pool

VERSION = Read(CLUSTER_VERSIONS, name="version")
OPERATORS = Read(CLUSTER_OPERATORS)
ALL_NODES = Read(NODES, reduce=Node.of)
ALL_POOLS = Read(MACHINE_CONFIG_POOLS, reduce=Pool.of)

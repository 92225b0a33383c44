#!/usr/bin/python
# GNU General Public License v3.0+ (see https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: crd_field_info
short_description: Check whether a cluster stores the fields of custom resources
version_added: 0.1.0
description:
  - Tells from a cluster's CRDs what its API server does with a field.
author: The Fleetward maintainers
extends_documentation_fragment:
  - fleetward.openshift.connection
  - fleetward.openshift.connection.reader
options:
  fields:
    description: Fields, written as for C(oc explain).
    type: list
    elements: raw
"""

from ..module_utils._jobs.crd_field_info import JOB
from ..module_utils._module import run_module


def main() -> None:
    run_module(JOB)


if __name__ == "__main__":
    main()

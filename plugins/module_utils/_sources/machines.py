"""Reads of the Machine API."""

from __future__ import annotations

from functools import partial

from .._api.client import Client
from .._checks.machine_labels.labels import Selector
from .._checks.machine_labels.model import CHECK, NAMESPACE, Machine
from .._errors import InputError
from .._model.findings import Finding, Resource, Severity
from .._model.kinds import CONTROL_PLANE_MACHINE_SETS, MACHINE_SETS, MACHINES, Api
from .._model.request_errors import ClusterError, NotFound, Refused
from .._text.display import one_line


class MachineReader:
    """Starts its requests at once. What cannot be read ends up in `findings`."""

    def __init__(self, client: Client, label_selector: str = "") -> None:
        self.findings: list[Finding] = []
        self._label_selector = label_selector
        self._machines = client.spawn(client.list, MACHINES, Machine.of, NAMESPACE, label_selector)
        self._sets = {api: client.spawn(_selectors, client, api) for api in (MACHINE_SETS, CONTROL_PLANE_MACHINE_SETS)}

    def machines(self) -> list[Machine] | None:
        everything = Resource("Machine", NAMESPACE)
        try:
            return self._machines.result()
        except NotFound:
            message, remedy = "The cluster has no Machine API.", "None is needed."
            self.findings.append(Finding(CHECK, "no_machine_api", Severity.INFO, everything, message, remedy))
            return []
        except ClusterError as error:
            if self._label_selector and isinstance(error, Refused) and error.status == 400 and error.details:
                cause = one_line(error.details.get("message"))
                raise InputError(f"label_selectors is not a valid selector: {cause}.") from None
            self.findings.append(error.as_finding(CHECK, everything))
            return None

    def selectors(self) -> tuple[list[Selector], str | None]:
        """The sets' selectors and, when some cannot be read, the reason to change no label."""
        found: list[Selector] = []
        blocked = None
        for api, read in self._sets.items():
            try:
                found += read.result()
            except ClusterError as error:
                self.findings.append(error.as_finding(CHECK, Resource(api.kind, NAMESPACE)))
                blocked = f"A label could move it into or out of a set, and that cannot be checked. {error}"
        return found, blocked


def _selectors(client: Client, api: Api) -> list[Selector]:
    try:
        return client.list(api, partial(Selector.of, api.kind), NAMESPACE)
    except NotFound:
        return []

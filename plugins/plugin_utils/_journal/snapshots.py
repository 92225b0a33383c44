"""The parts of a bundle that show how things stood when it was gathered, and have no place in the timeline."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

from .bundle import Contents
from .causes import Suspect
from .diagnosis import STALLED, suspects
from .engine import Engine
from .entry import Entry
from .phases import Phase


def add_snapshots(engine: Engine, contents: Contents, near: float) -> None:
    """Add the causes that they show, unless the logs show that the install has got past them since."""
    install = engine.install
    if install.progress.bootstrapped:
        return
    for console in contents.consoles:
        for suspect in _diagnosed_apart(engine, console.entries(near)):
            evidence = [line._replace(source=f"{console.node}/{line.source or 'console'}") for line in suspect.evidence]
            subject = f"{console.node} ({suspect.subject})" if suspect.subject else console.node
            install.causes.adopt(replace(suspect, subject=subject, evidence=evidence))
    for suspect in _diagnosed_apart(engine, [contents.host_states]):
        install.causes.adopt(suspect)


def _diagnosed_apart(engine: Engine, batches: Iterable[list[Entry]]) -> list[Suspect]:
    """A console counts its time from its own boot, and one machine's success says nothing of another's."""
    apart = Engine(engine.install.rules, engine.install.grace)
    for entries in batches:
        apart.feed(entries)
    apart.install.waits.give_up(Phase.HOSTS)
    engine.read += apart.read
    engine.recognised |= apart.recognised
    return [suspect for suspect in suspects(apart.install) if suspect.rule.name != STALLED]

"""Runs any program the way that support.ansible runs a playbook."""

import subprocess

from .ansible import environment


def run(*command, cwd, check=False, **variables):
    """`variables` are for its environment. Standard error is merged into the result's stdout."""
    done = subprocess.run(
        [str(part) for part in command],
        cwd=cwd,
        env=environment(**variables),
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )
    assert not (check and done.returncode), done.stdout
    return done

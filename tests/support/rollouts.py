"""What the end-to-end tests of guards and stages share."""

import json
import os
import signal
import subprocess
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import yaml

from support.ansible import BIN, Run, environment


class WriteCounter:
    """Counts the requests other than reads in the servers' own audit logs."""

    def __init__(self, clusters):
        self._clusters, self._stack, self._logs = clusters, ExitStack(), []
        self()

    def __call__(self):
        self._stack.close()
        counts = [sum(event["verb"] not in ("get", "list") for event in log) for log in self._logs]
        self._logs = [self._stack.enter_context(cluster.recording()) for cluster in self._clusters]
        return counts


def host(cluster, user="remediator", **variables):
    return {"fleetward_kubeconfig": cluster.kubeconfig(user), **variables}


def save(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        text = content if isinstance(content, str) else yaml.safe_dump(json.loads(json.dumps(content, default=str)))
        (folder / name).write_text(text)


def ansible_playbook(folder, command, report="report", **env):
    """Run a command as a user would type it in `folder`."""
    arguments = [
        BIN / "ansible-playbook",
        *command.split(),
        *(["-e", f"fleetward_report_dir={report}"] if report else []),
    ]
    streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    done = subprocess.run(arguments, cwd=folder, env=environment(**env), text=True, **streams)
    return Run(done.returncode, done.stdout, folder / (report or ""))


@contextmanager
def running(folder, command):
    """A playbook that runs meanwhile, and that is killed with its workers at the end of the block."""
    quiet = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
    arguments = [BIN / "ansible-playbook", *command.split()]
    with subprocess.Popen(arguments, cwd=folder, env=environment(), **quiet) as process:
        try:
            yield
        finally:
            for worker in Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split():
                with suppress(ProcessLookupError):
                    os.kill(int(worker), signal.SIGKILL)
            process.kill()


def said(run, name):
    """All the text in a host's entry."""
    return json.dumps(run.report["clusters"][name])

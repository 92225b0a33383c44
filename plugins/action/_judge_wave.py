"""Once for each wave: what was done, whether it held, and whether to go on. Private to the remediate playbook."""

from __future__ import annotations

from ..module_utils._model.change import Outcome
from ..module_utils._model.data import Json
from ..plugin_utils._actions.step import StepAction
from ..plugin_utils._plain import plain
from ..plugin_utils._results.hosts import CHECKS_RESULT, PLAN, WAVE, WRITTEN, raw_variables, registered
from ..plugin_utils._rollout.confirm import merged_actions, problems, reason_to_halt


class ActionModule(StepAction):
    def _result(self) -> Json:
        everyone, wave = self._vars["ansible_play_hosts_all"], self._vars["ansible_play_batch"]
        start = everyone.index(wave[0])
        failed = plain(raw_variables(self._vars, everyone[start - 1])[WAVE]["failed_hosts"]) if start else []
        clusters = {}
        for host in map(str, wave):
            variables = raw_variables(self._vars, host)
            plan, written = plain(variables[PLAN]["clusters"][host]), registered(variables, WRITTEN) or {}
            read_again = None if self._task.check_mode else registered(variables, CHECKS_RESULT) or {}
            notes = problems(plan, written, read_again)
            clusters[host] = {"actions": merged_actions(plan["actions"], written), "notes": notes}
            failed += [host] if notes else []
        run = variables[PLAN]["run"]
        tried = Outcome.PLANNED if self._task.check_mode else Outcome.APPLIED
        proven = any(action["outcome"] == tried for done in clusters.values() for action in done["actions"])
        halted = reason_to_halt(failed, run["max_failures"], is_canary=run["canary"] and not start, proven=proven)
        return {"clusters": clusters, "failed_hosts": failed, "halted": halted or ""}

"""From every cluster's fresh reading to one plan for the fleet. Each guard is checked here, before the first write."""

from __future__ import annotations

from collections.abc import Sequence

from ...module_utils._text.display import counted, one_line
from .cluster_plan import plan_cluster, plan_of_a_duplicate, plan_of_a_host_that_cannot_write
from .fleet_plan import FleetPlan
from .history import History
from .resume import add_earlier_runs, check_changed_clusters, wait_for_runs_under_way
from .settings import Settings
from .stages import distinct_plans, in_the_approved_order, stop_after_a_stage_that_cannot_pass
from .twins import Host, Twins
from .waves import cut_into_waves


def plan_clusters(hosts: Sequence[Host], twins: Twins) -> FleetPlan:
    """Each host's own plan. Of the hosts of one cluster, the first that can write and has changes does so."""
    plans = {}
    for host in hosts:
        if host.reading is None:
            continue
        same_cluster = twins.by_cluster.get(host.cluster_id or "", [host])
        able = [each for each in same_cluster if each.can_write and each.cluster_id == host.cluster_id]
        with_changes = [each for each in able if each.reading and each.reading.changes]
        if not host.can_write:
            plans[host.name] = plan_of_a_host_that_cannot_write(host, host.reading)
        elif (writer := (with_changes or able)[0]) is not host:
            plans[host.name] = plan_of_a_duplicate(host.reading, writer.name)
        else:
            plans[host.name] = plan_cluster(host, host.reading, [each for each in same_cluster if each is not host])
    return FleetPlan(plans)


def plan_rollout(plan: FleetPlan, hosts: Sequence[Host], twins: Twins, settings: Settings, history: History) -> None:
    """Apply the guards that are about the whole fleet, and cut what is left into waves."""
    in_run = {host.name: host for host in hosts if host.reading}
    names = {name: _names_of_cluster(host, twins) for name, host in in_run.items()}
    add_earlier_runs(plan, in_run, history)
    wait_for_runs_under_way(plan, history)
    check_changed_clusters(plan, names, settings, history.changed_clusters())
    for name, host in in_run.items():
        if settings.order.is_named_canary(name) and host.is_unchecked:
            message = f"Nothing was written: the canary {one_line(name)} could not be checked."
            plan.hold_back(message, "Put that right, or name another canary.")
    stop_after_a_stage_that_cannot_pass(plan, in_run, names, settings)

    total, limit = sum(cluster.planned for cluster in plan.clusters.values()), settings.fleet_max_changes
    if total > limit:
        message = f"the fleet's {counted(total, 'change')} exceed fleetward_fleet_max_changes, {limit}."
        plan.hold_back(f"Nothing was written: {message}", "Review the plan, then raise the limit.")

    to_change = [name for name, cluster in plan.clusters.items() if cluster.planned]
    for approval in distinct_plans(in_run[name] for name in to_change):
        to_change = in_the_approved_order(plan, to_change, approval, names, settings.order)
    if not plan.is_refused:
        plan.waves = cut_into_waves({name: names[name] for name in to_change}, settings.order)


def _names_of_cluster(host: Host, twins: Twins) -> list[str]:
    same_cluster = twins.by_cluster.get(host.cluster_id or "", [])
    return [host.name] if host.is_gather else [each.name for each in same_cluster] or [host.name]

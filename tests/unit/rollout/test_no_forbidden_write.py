"""Seeded random inventories, twins, stages and guard placements. No write may be one that any guard forbids.

The oracle knows only what each guard was meant for. It knows nothing of precedence, or of how the plan is made.
"""

import random
from dataclasses import dataclass, field

from support.simulated_fleet import EVERYTHING, OBJECTS, Case, action, connection, decide

FLEETS = 300
CLUSTERS = range(1, 5)
GROUPS = ("dev", "stage", "prod")
PODS, LABELS = set(OBJECTS["installer_pods"]), set(OBJECTS["machine_labels"])
WAIVER = {"check": "machine_labels", "resource": "m1", "reason": "Replaced soon", "until": "2999-01-01"}
WITHOUT_M2 = [
    action(str(cluster), check, name)
    for cluster in CLUSTERS
    for check, name in (("machine_labels", "m1"), ("installer_pods", "p1"))
]
LOOSE = {"fleetward_frozen": False, "fleetward_max_changes": 500, "fleetward_fixes": list(OBJECTS)}

# Each guard with the objects that it forbids, on every cluster that it is meant for.
GUARDS = [
    ("fleetward_frozen", True, set(EVERYTHING)),
    ("fleetward_frozen", "year-end", set(EVERYTHING)),
    ("fleetward_frozen", "{{ 1 < 2 }}", set(EVERYTHING)),
    ("fleetward_freeze", True, set(EVERYTHING)),
    ("fleetward_max_changes", 0, set(EVERYTHING)),
    ("fleetward_max_changes", "0", set(EVERYTHING)),
    ("fleetward_max_changes", "few", set(EVERYTHING)),
    ("fleetward_fleet_max_changes", 0, set(EVERYTHING)),
    ("installer_pods_max_changes", 0, PODS),
    ("installer_pods_approved", [], PODS),
    ("fleetward_approved", WITHOUT_M2, {"m2"}),
    ("fleetward_fixes", ["installer_pods"], LABELS),
    ("fleetward_skip_checks", ["installer_pods"], PODS),
    ("fleetward_waivers", [WAIVER], {"m1"}),
]
STOPS_AN_UNDO = ("fleetward_frozen", "fleetward_freeze", "fleetward_max_changes")


@dataclass
class World:
    case: Case
    cluster_of: dict
    group_of: dict
    in_run: list
    stages: list
    connected: list
    forbidden: dict = field(default_factory=dict)
    no_undo: set = field(default_factory=set)
    is_plain: bool = True
    """Whether nothing at all stands in the way of any write."""


def make_world(rng):
    hosts, cluster_of, group_of, can_connect = {}, {}, {}, {}
    for number in range(rng.randint(2, 6)):
        host = f"h{number}"
        cluster_of[host], group_of[host] = rng.choice(CLUSTERS), rng.choice(GROUPS)
        can_connect[host] = rng.random() > 0.12
        # Nothing can place a host whose token is rejected at an address of its own, so that is left out.
        alias = can_connect[host] and rng.random() < 0.2
        hosts[host] = connection(cluster_of[host], "good" if can_connect[host] else "bad", alias)
    for host in (host for host in hosts if not can_connect[host]):
        for twin in (twin for twin in hosts if cluster_of[twin] == cluster_of[host] and can_connect[twin]):
            hosts[twin] = connection(cluster_of[twin])
    inventory = {"openshift_clusters": {"hosts": hosts}}
    for group in GROUPS:
        inventory[group] = {"hosts": {host: None for host in hosts if group_of[host] == group}, "vars": {}}
    in_run = [host for host in hosts if rng.random() < 0.8] or ["h0"]
    stages = rng.sample(GROUPS, rng.randint(0, 3))
    case = Case(inventory, limit=",".join(in_run), extra_vars={"fleetward_stages": stages})
    connected = [host for host in in_run if can_connect[host]]
    case.extra_vars["fleetward_canary"] = rng.choice([0, 1, 2, rng.choice(in_run)])
    world = World(case, cluster_of, group_of, in_run, stages, connected, is_plain=all(can_connect.values()))

    # Each name is used once, since a narrower value of one name rightly replaces a wider one.
    for name, value, objects in {guard[0]: guard for guard in rng.sample(GUARDS, rng.choice([0, 1, 1, 2, 3]))}.values():
        place_guard(rng, world, name, value, objects)
    if rng.random() < 0.1:
        case.annotated.append(cluster_of["h0"])
        forbid(world, ["h0"], "fleetward_frozen", set(EVERYTHING))
    if rng.random() < 0.2:
        gather = {"fleetward_gather": str(rng.choice(CLUSTERS)), "fleetward_checks": "installer_pods"}
        inventory["openshift_clusters"]["hosts"] = {"gather": gather, **hosts}
        case.limit += ",gather"
    return world


def place_guard(rng, world, name, value, objects):
    case, hosts = world.case, world.case.inventory["openshift_clusters"]["hosts"]
    host = rng.choice(list(hosts))
    group = world.group_of[host]
    members = [each for each in hosts if world.group_of[each] == group]
    folder = rng.choice(["inventory"] * 4 + ["project", "cwd"])
    files = {
        "host_vars": f"host_vars/{host}.yml",
        "host folder": f"host_vars/{host}/guards.yml",
        "group_vars": f"group_vars/{group}.yml",
        "renamed": "host_vars/old.yml",
    }
    place = rng.choice(["host", "host", "group", "group", "play", "set aside", *files])
    if place == "host":
        hosts[host][name] = value
    elif place == "group":
        case.inventory[group]["vars"][name] = value
    elif place == "play":
        case.play_vars[name] = value
    elif place == "set aside":
        case.inventory[f"old_{name}"] = {"hosts": {f"was-{name}": {**connection(world.cluster_of[host]), name: value}}}
    else:
        case.files.setdefault(f"{folder}/{files[place]}", {})[name] = value

    # Some ways in which Ansible's precedence would lose the guard.
    empty = rng.choice([None, ""]) if name == "fleetward_frozen" else None
    if place in ("group", "group_vars") and rng.random() < 0.3:
        hosts[host][name] = empty
    elif place == "group" and name in LOOSE and rng.random() < 0.6:
        case.files.setdefault("inventory/group_vars/all.yml", {})[name] = LOOSE[name]
    elif place == "host folder" and rng.random() < 0.5:
        case.files.setdefault(f"{folder}/host_vars/{host}/main.yml", {})[name] = empty
    elif place == "host_vars" and rng.random() < 0.3:
        case.files[f"{folder}/host_vars/{host}/vault.yml"] = {"token": "t"}

    meant_for = {"group": members, "group_vars": members, "play": list(hosts)}.get(place, [host])
    if name == "fleetward_fleet_max_changes":
        meant_for = list(hosts) if place != "set aside" and set(meant_for) & set(world.in_run) else []
    forbid(world, meant_for, name, objects)


def forbid(world, hosts, name, objects):
    world.is_plain = False
    for cluster in (str(world.cluster_of[host]) for host in hosts):
        world.forbidden.setdefault(cluster, set()).update(objects)
        world.no_undo.update([cluster] if name in STOPS_AN_UNDO else [])


def check(world, decided):
    reachable = {str(world.cluster_of[host]) for host in world.in_run}
    for cluster, names in decided["writes"].items():
        assert cluster in reachable
        assert len(names) == len(set(names)), "a cluster was written to twice"
        assert not world.forbidden.get(cluster, set()) & set(names), f"a forbidden write to cluster {cluster}"
    assert not world.no_undo & set(decided["undone"])
    assert len(decided["undone"]) == len(set(decided["undone"]))
    if world.is_plain:
        assert decided["writes"] == dict.fromkeys(reachable, EVERYTHING)

    # The stages keep their order, and a cluster waits for the latest stage of the hosts that have read it.
    order = [*world.stages, None]
    numbers = [order.index(wave["stage"]) for wave in decided["waves"]]
    assert numbers == sorted(numbers)
    for wave, number in zip(decided["waves"], numbers, strict=True):
        clusters = {world.cluster_of[host] for host in wave["hosts"]}
        for group in (world.group_of[host] for host in world.connected if world.cluster_of[host] in clusters):
            assert order.index(group if group in world.stages else None) <= number
    # A stage in which every host failed, with no twin that did not, holds back the stages after it.
    read = {world.cluster_of[host] for host in world.connected}
    for number, stage in enumerate(world.stages):
        members = [host for host in world.in_run if world.group_of[host] == stage]
        if members and read.isdisjoint(world.cluster_of[host] for host in members):
            assert all(later < number for later in numbers), f"a write after the failed stage {stage}"
    if world.case.extra_vars["fleetward_canary"]:
        firsts = [position == 0 or numbers[position - 1] != number for position, number in enumerate(numbers)]
        assert [wave["canary"] for wave in decided["waves"]] == firsts


def test_no_write_is_one_that_a_guard_forbids(tmp_path):
    worlds = [make_world(random.Random(seed)) for seed in range(FLEETS)]
    results = decide([world.case for world in worlds], tmp_path)
    for seed, (world, decided) in enumerate(zip(worlds, results, strict=True)):
        try:
            check(world, decided)
        except AssertionError as error:
            error.add_note(f"Seed {seed}: {world}\n{decided['writes']}")
            raise
    # Refusing every run would pass too, so many must write in spite of a guard elsewhere.
    assert (
        sum(bool(world.forbidden and each["writes"]) for world, each in zip(worlds, results, strict=True)) > FLEETS / 6
    )

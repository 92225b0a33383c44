---
argument_specs:
  main:
    short_description: Write the fleet's reports, and set the exit status
    description:
      - Gathers what the other roles found on every host of the play, writes C(fleet.json), C(fleet.html), C(fleet.md),
        C(junit.xml) and C(fleet.prom) on the controller, and prints a table. Only then does it fail the run.
    author: The Fleetward maintainers
    options:
      fleet_report_dir:
        description:
          - The folder to write to.
          - By default C(fleetward_report_dir), else a new folder under C(fleetward-reports/).
        type: str
      fleet_report_fail_on:
        description:
          - The mildest result that fails the run, one of V(warning), V(error), V(incomplete) and V(never).
            Each includes those after it. Any other value fails the run once the reports are written.
          - By default C(fleetward_fail_on), else V(error).
        type: str
      fleet_report_run:
        description: A label for the kind of run, stored in C(fleet.json) as C(run).
        type: str
        default: audit
      fleet_report_previous:
        description:
          - An earlier C(fleet.json), or its folder. The reports then show what is new and what is resolved.
          - By default C(fleetward_previous_report).
        type: str
      fleet_report_only_new:
        description:
          - Fail only on findings that are new since the previous report. An unknown fails the run however old it is.
          - By default C(fleetward_fail_only_on_new), else V(false).
        type: bool
      fleet_report_forget:
        description:
          - Check ids and hosts, or V(all). Their earlier findings no longer count when they are not checked again.
          - By default C(fleetward_forget).
        type: list
        elements: str
      fleet_report_merge:
        description: Join the reports of slices, instead of reporting on this play.
        type: bool
        default: false
      fleet_report_merge_from:
        description:
          - The slices' C(fleet.json) files, folders to search for them, or globs. Without any, their full stats are used.
          - By default C(fleetward_merge_from).
        type: list
        elements: str
      fleet_report_full_stats:
        description:
          - Put each cluster's whole entry, compressed, in the job's stats, for a later job of a workflow to merge.
          - By default C(fleetward_full_stats), else V(false).
        type: bool

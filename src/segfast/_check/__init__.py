"""The `segfast check` command.

`command` loads a map. `verdict` gathers the faults of its walls from `layout`, the state of its
spawns from `spawns`, what a body can get to from `reach`, and the results that may be wrong from
`doubts`. `printing` and `picture` then show the verdict.
"""

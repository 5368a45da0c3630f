"""One module a command, each with `HELP`, `add_arguments(parser)` and `run(args) -> int`.

All of them are imported to build the help, so each keeps its heavy imports inside `run`.
"""

"""The `seabattle` command. Each subcommand has a module here, which adds its options and its `run`."""

import argparse
from collections.abc import Sequence

from seabattle.launch.cli import handout, lab, mark, site, tournament
from seabattle.sea.errors import SeaBattleError


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="seabattle", description="Naval games inside JupyterLab.")
    commands = parser.add_subparsers(dest="command", required=True)
    for command in lab, site, handout, mark, tournament:
        command.add_to(commands.add_parser)
    options, others = parser.parse_known_args(arguments)
    try:
        if options.command == "lab":
            return lab.run(options, others)
        return int(options.run(parser.parse_args(arguments)))
    except (OSError, SeaBattleError) as error:
        parser.exit(1, f"seabattle: {error}\n")

"""The programs' entry points. A plain `serve` skips the parser, whose import would be a third of its start."""

import sys


def main() -> None:
    if sys.argv[1:] == ["serve"]:
        serve()
    else:
        from ntm.cli.main import main as parse_and_run

        parse_and_run()


def serve_by_default() -> None:
    if sys.argv[1:] in ([], ["serve"]):
        serve()
    else:
        from ntm.cli.main import main as parse_and_run

        parse_and_run(obj="serve", prog_name="network-terminal-mcp")


def serve() -> None:
    from ntm.operator import front
    from ntm.operator.client import OperatorError

    try:
        front.serve()
    except OperatorError as error:
        sys.exit(f"Error: {error}")

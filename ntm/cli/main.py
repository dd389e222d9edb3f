"""The commands. Each imports what it needs when it runs, so that the operator's start at once."""

import json
import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from ntm import __version__, paths
from ntm.cli import entry
from ntm.errors import NtmError


def _set_config_dir(_: click.Context, __: click.Parameter, folder: str | None) -> None:
    if folder == "":  # as from an unset variable; going on would apply another policy than the one that was meant
        raise click.BadParameter("give a folder")
    if folder:
        os.environ["NETWORK_MCP_CONFIG_DIR"] = folder


def _config_dir_option(command: Callable[..., Any]) -> Callable[..., Any]:
    help_text = "Folder of policy.yml and dialects/ (default: ~/.config/network-terminal-mcp)."
    return click.option("--config-dir", metavar="DIR", expose_value=False, callback=_set_config_dir, help=help_text)(
        command
    )


@click.group(context_settings={"help_option_names": ["-h", "--help"]}, invoke_without_command=True)
@click.version_option(__version__, prog_name="ntm", message="%(prog)s %(version)s")
@_config_dir_option
@click.pass_context
def main(context: click.Context) -> None:
    """Persistent terminals on network gear for a model, and a seat for the operator who watches."""
    if context.invoked_subcommand is None:
        if context.obj == "serve":
            context.invoke(serve)
        else:
            click.echo(context.get_help())


@main.command()
@_config_dir_option
def serve() -> None:
    """Serve MCP on stdio, through a daemon that is started if need be.

    That logs to server.log in ~/.local/state/network-terminal-mcp.
    """
    entry.serve()


@main.command()
@click.option("--json", "as_json", is_flag=True, help="Print a JSON array.")
def ls(as_json: bool) -> None:
    """List the live sessions of all your clients, and the detached ones."""
    from ntm.cli import sessions

    found = sessions.all_sessions()
    click.echo(json.dumps(found, indent=2) if as_json else sessions.table(found))


@main.command()
@click.argument("session_id", metavar="[ID]", default="")
@click.option("--all", "everything", is_flag=True, help="Show the lines of every session, new ones included.")
def attach(session_id: str, everything: bool) -> None:
    """Watch a session live, or the lines of a whole group.

    ID is any unique prefix, and may be left out if there is one session. Ctrl-] detaches. Ctrl-T takes the
    keyboard from the model and gives it back.
    """
    from ntm.cli import sessions

    if everything and session_id:
        raise click.UsageError("Give an id or --all, not both.")
    if everything:
        sessions.attach_many(None)
    else:
        sessions.attach(session_id)


class _OpenCommand(click.Command):
    def get_params(self, context: click.Context) -> list[click.Parameter]:
        from ntm.cli import by_hand

        return [*by_hand.OPTIONS, *super().get_params(context)]


@main.command("open", cls=_OpenCommand)
@click.argument("host", metavar="[USER@]HOST[:PORT]")
@_config_dir_option
def open_by_hand(**arguments: object) -> None:
    """Log in by hand, for a model to go on.

    You have the keyboard from the start. Ctrl-] detaches, and the model takes the session over with
    open_session(resume=ID).
    """
    from ntm.cli import by_hand

    by_hand.open_session(arguments)


@main.command()
def stop() -> None:
    """End all your sessions and daemons."""
    from ntm.cli import sessions

    sessions.stop()


@main.command()
@click.argument("session_id", metavar="ID")
def close(session_id: str) -> None:
    """Hang up a session or a group. ID is any unique prefix."""
    from ntm.cli import sessions

    sessions.close(session_id)


@main.command()
@click.argument("session_id", metavar="[ID]", default="")
@click.option("-f", "--follow", is_flag=True, help="Keep printing new records.")
@click.option("--since", metavar="WHEN", help="Only records since then: 30m, 8h, 2d, or a date and time.")
@click.option("--changes", is_flag=True, help="Only what was changed, by host, with what the device refused.")
@_config_dir_option
def log(session_id: str, follow: bool, since: str | None, changes: bool) -> None:
    """Print the audit, or that of the sessions whose id starts with ID."""
    from ntm.cli.audit_log import moment_of, print_audit

    if follow and changes:
        raise click.UsageError("--changes groups by host, and so cannot follow.")
    print_audit(session_id, moment_of(since) if since else None, follow=follow, only_changes=changes)


class _SavedCommands(click.Group):
    def invoke(self, context: click.Context) -> Any:
        try:
            return super().invoke(context)
        except NtmError as error:
            raise click.ClickException(error.message) from None
        except OSError as error:
            raise click.ClickException(f"{error.filename}: {error.strerror}.") from None


@main.group(cls=_SavedCommands, invoke_without_command=True)
@_config_dir_option
@click.pass_context
def saved(context: click.Context) -> None:
    """List the output that the model has saved."""
    if context.invoked_subcommand is None:
        from ntm.cli.saved import overview

        click.echo(overview())


@saved.command()
@click.argument("name")
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
@click.option("--all", "with_earlier", is_flag=True, help="Also the versions that a later save has replaced.")
def export(name: str, folder: Path, with_earlier: bool) -> None:
    """Write it out with its secrets, as DIR/HOST/COMMAND.txt."""
    from ntm.cli import saved

    saved.export(name, folder, with_earlier=with_earlier)


@saved.command()
@click.argument("name")
def rm(name: str) -> None:
    """Remove all that is saved under NAME."""
    from ntm.cli import saved

    saved.remove(name)


@main.command()
@_config_dir_option
def check() -> None:
    """Check the policy, the dialects, the programs and the OpenCode config."""
    from ntm.cli.check import run_checks

    sys.exit(0 if run_checks(paths.config_dir(), Path.cwd()) else 1)


@main.command()
@click.argument("client", type=click.Choice(["opencode", "mcpServers"], case_sensitive=False), default="opencode")
@_config_dir_option
def config(client: str) -> None:
    """Print the configuration for OpenCode (the default), or the mcpServers form of other clients."""
    from ntm.cli import client_config

    click.echo(json.dumps(client_config.opencode() if client == "opencode" else client_config.mcp_servers(), indent=2))


@main.command()
@click.option("--hold", is_flag=True, help="Keep the switch and the session up until Ctrl-C.")
def demo(hold: bool) -> None:
    """Work on a simulated switch through the real server and ssh."""
    import importlib.util

    if not importlib.util.find_spec("asyncssh"):
        raise click.ClickException("The demo needs the `demo` extra. From the checkout: pip install '.[demo]'")
    from ntm.demo.tour import run_demo

    sys.exit(run_demo(hold))

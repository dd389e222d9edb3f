"""The program, arguments and environment that open a route."""

import json
import secrets
from dataclasses import dataclass
from pathlib import Path

from ntm import caller, paths, programs
from ntm.connect import host_keys, telnet_client
from ntm.connect.request import OpenRequest
from ntm.connect.route import Route
from ntm.connect.ssh_command import SshCommands, log_pipe, new_keys_file, python_wrapper
from ntm.policy.settings import Runtime

_FLOW = {"none": "n", "xonxoff": "x", "rtscts": "h"}
KERBEROS_VARIABLES = ("KRB5CCNAME", "KRB5_CONFIG")


@dataclass(frozen=True)
class Launch:
    argv: list[str]
    environment: dict[str, str]
    tag: str  # marks what ntm's own helpers write on the PTY; no device ever learns it


def line_end_file(scratch: Path) -> Path:
    """Where the relay finds the line end that the device's family wants, once ntm knows of one."""
    return scratch / "line-end"


def prepare_launch(route: Route, request: OpenRequest, runtime: Runtime, scratch: Path) -> Launch:
    tag = secrets.token_hex(12)
    environment = {
        **programs.minimal_environment(),
        "TERM": "vt100",
        "SHELL": "/bin/sh",  # ssh runs ProxyCommand with it
        "SSH_ASKPASS": str(paths.wrapper("askpass")),
        "SSH_ASKPASS_REQUIRE": "force",
        "NTM_TAG": tag,
        "NTM_HOP": str(len(route.hops) - 1),
    }
    if route.protocol == "serial":
        return Launch(_picocom(route.target.host, request), programs.minimal_environment(), tag)
    if any(hop.ssh and hop.ssh.uses_kerberos for hop in route.hops):
        environment |= caller.variables(*KERBEROS_VARIABLES)
    commands = SshCommands(route, runtime, scratch)
    commands.write_hop_config()
    if not route.target.ssh:
        return Launch(_telnet(route, request, runtime, scratch, commands), environment, tag)
    if route.target.ssh.ignores_known_keys:
        revoked = host_keys.revocations(route.target.ssh, runtime.known_hosts_file)
        with open(paths.open_private(new_keys_file(scratch, len(route.hops) - 1)), "wb") as file:
            file.writelines(revoked)
    if route.target.ssh.is_legacy_program:
        environment["DISPLAY"] = "none"  # an old ssh uses askpass only if this is set
    return Launch(commands.target(), environment, tag)


def _telnet(route: Route, request: OpenRequest, runtime: Runtime, scratch: Path, commands: SshCommands) -> list[str]:
    last = len(route.hops) - 1
    plan: dict[str, object] = {
        "telnet": telnet_client.command(),
        "line_end_file": str(line_end_file(scratch)),
        "encoding": request.encoding,
        "host": route.target.host,
        "port": route.target.port,
        "speaks_telnet": route.protocol == "telnet",
        "size": [request.columns, request.rows],
        "keepalive": runtime.keepalive_interval,
        "log": str(log_pipe(scratch, last)),
    }
    if last and route.hops[last - 1].ssh:
        fifo = scratch / "forwarder.fifo"
        argv = commands.forwarder(last - 1, fifo, "DEBUG2")
        plan["forwarder"] = {"argv": argv, "fifo": str(fifo), "log": str(log_pipe(scratch, last - 1))}
    elif last:
        plan["socks"] = commands.socks_arguments()
    return [*python_wrapper("console_relay.py"), json.dumps(plan)]


def _picocom(device: str, request: OpenRequest) -> list[str]:
    data_bits, parity, stop_bits = list(request.serial_format.lower())
    line = ["--baud", str(request.baudrate), "--databits", data_bits, "--parity", parity, "--stopbits", stop_bits]
    # --noreset keeps DTR up at the end: some consoles take its fall for a BREAK.
    guards = ["--no-escape", "--noreset", "--send-cmd", "", "--receive-cmd", ""]
    return [programs.find("picocom"), *guards, *line, "--flow", _FLOW[request.flow_control], "--", device]

"""What picocom cannot do for ntm once its escape key is off: list ports, show their settings and send BREAK."""

import contextlib
import os
import termios
from collections.abc import Iterator

from ntm.policy.rules import allowed_serial_device
from ntm.policy.settings import Policy

READY = b"Terminal ready\r\n"  # the end of picocom's own banner
MISMATCH = b"Settings mismatch"  # in that banner; the port stays open


def list_ports(policy: Policy) -> list[str]:
    from serial.tools.list_ports import comports

    if not policy.defaults.allow_serial:
        return []
    described = {port.device: port.description for port in comports()}
    # A port that the policy names in full may be one that the system does not list.
    devices = {*described, *filter(os.path.exists, policy.defaults.serial_devices)}
    return [
        f"{device} {described.get(device, '')}".removesuffix("n/a").rstrip()
        for device in sorted(devices)
        if allowed_serial_device(policy, device)
    ]


def send_break(device: str) -> None:
    with _beside_picocom(device) as port:
        termios.tcsendbreak(port, 0)


def describe_mismatch(device: str) -> str:
    problem = "picocom: Settings mismatch. The port did not take all of baudrate, serial_format and flow_control"
    try:
        with _beside_picocom(device) as port:
            return f"{problem}, and runs with {_settings_of(port)}."
    except OSError:
        return f"{problem}."


def _settings_of(port: int) -> str:
    inputs, _, control, _, _, speed, _ = termios.tcgetattr(port)
    rates = {value: name[1:] for name, value in vars(termios).items() if name[0] == "B" and name[1:].isdigit()}
    data_bits = {termios.CS5: 5, termios.CS6: 6, termios.CS7: 7, termios.CS8: 8}[control & termios.CSIZE]
    parity = ("O" if control & termios.PARODD else "E") if control & termios.PARENB else "N"
    stop_bits = 2 if control & termios.CSTOPB else 1
    flow = "rtscts" if control & termios.CRTSCTS else "xonxoff" if inputs & termios.IXON else "none"
    return f"{rates.get(speed, 'a custom rate')}, {data_bits}{parity}{stop_bits} and {flow}"


@contextlib.contextmanager
def _beside_picocom(device: str) -> Iterator[int]:
    """pyserial would reset the line settings in opening the port."""
    port = os.open(device, os.O_RDWR | os.O_NOCTTY | os.O_NONBLOCK)
    try:
        yield port
    except termios.error as error:
        raise OSError(*error.args) from None
    finally:
        os.close(port)

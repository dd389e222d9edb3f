"""What picocom cannot do for ntm once its escape key is off: list ports and send BREAK."""

import os
import termios

from ntm.policy.rules import allowed_serial_device
from ntm.policy.settings import Policy

READY = b"Terminal ready\r\n"  # the end of picocom's own banner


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
    """Opens the port beside picocom. pyserial would reset the line settings in doing so."""
    port = os.open(device, os.O_RDWR | os.O_NOCTTY | os.O_NONBLOCK)
    try:
        termios.tcsendbreak(port, 0)
    except termios.error as error:
        raise OSError(*error.args) from None
    finally:
        os.close(port)

"""Reaches a Telnet or raw TCP port, then becomes `telnet` to a relay on loopback.

On its own, telnet knows no proxy, cannot send BREAK without its escape key, and falls back to line mode
with local echo on a raw port. The relay keeps it in binary character mode whatever the device does.
SIGUSR1 makes the relay send BREAK, and SIGWINCH its terminal's size.
Usage: console_relay.py PLAN_AS_JSON
"""

import codecs
import json
import os
import select
import signal
import socket
import sys
from typing import Any, NoReturn, TextIO

import telnet_peer as telnet
from telnet_peer import DO, IAC, SB, SE, WILL, LostSynch, TelnetPeer

_CHUNK = 1 << 16
_HELLO = bytes([IAC, WILL, telnet.ECHO, IAC, WILL, telnet.SUPPRESS_GO_AHEAD, IAC, WILL, telnet.BINARY])
_HELLO += bytes([IAC, DO, telnet.BINARY, IAC, DO, telnet.TERMINAL_TYPE, IAC, SB, telnet.TERMINAL_TYPE, 1, IAC, SE])


def frame(text: str) -> bytes:
    tag = os.environ["NTM_TAG"]
    return f"\x1e{tag} {text}\x1f{tag}".encode()


class Forwarder:
    """`ssh -W` through a jump host. Only its debug log tells when the far end has answered."""

    def __init__(self, argv: list[str], fifo: str, log: str) -> None:
        import subprocess  # a third of the start-up time, which other routes can save

        os.mkfifo(fifo, 0o600)
        self._log = log
        self.debug = os.open(fifo, os.O_RDWR)
        self.link, theirs = socket.socketpair()
        with theirs:
            subprocess.Popen(argv, stdin=theirs.fileno(), stdout=theirs.fileno())
        self._unfinished = b""

    def wait_until_open(self) -> None:
        while True:
            if self.debug not in select.select([self.debug, self.link.fileno()], [], [])[0]:
                sys.exit(1)
            if self.read_log():
                return

    def read_log(self) -> bool:
        """Passes on what a hop logs on any route, and returns whether the channel has opened."""
        *lines, self._unfinished = (self._unfinished + os.read(self.debug, _CHUNK)).split(b"\n")
        if worth_keeping := [line + b"\n" for line in lines if not line.startswith((b"debug1", b"debug2"))]:
            with open(self._log, "ab") as log:
                log.writelines(worth_keeping)
        return any(line.startswith(b"debug2: channel 0: open confirm") for line in lines)


def reach(plan: dict[str, Any], log: TextIO) -> tuple[socket.socket, Forwarder | None]:
    if "forwarder" in plan:
        forwarder = Forwarder(**plan["forwarder"])
        forwarder.wait_until_open()
        return forwarder.link, forwarder
    if "socks" in plan:
        import socks_connect

        link = socks_connect.connect(*plan["socks"])
    else:
        try:
            link = socket.create_connection((plan["host"], plan["port"]))
        except (OSError, UnicodeError) as error:
            print(error, file=log)
            sys.exit(1)
    link.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    link.setsockopt(socket.SOL_SOCKET, socket.SO_OOBINLINE, 1)  # or a Synch would lose its urgent byte
    if interval := plan["keepalive"]:
        link.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
        timers = {"KEEPIDLE": interval, "KEEPALIVE": interval, "KEEPINTVL": interval, "KEEPCNT": 3}
        for name, value in {**timers, "USER_TIMEOUT": 4000 * interval}.items():
            if option := getattr(socket, f"TCP_{name}", None):  # each system has some of these
                link.setsockopt(socket.IPPROTO_TCP, option, value)
    return link, None


def accept_own_client(listener: socket.socket, proof: str) -> socket.socket:
    """Any local user can connect to the port. Only our telnet has `proof` as its terminal type."""
    while True:
        client = listener.accept()[0]
        client.settimeout(5)
        answer = b""
        try:
            client.sendall(_HELLO)
            while bytes([IAC, SE]) not in answer and len(answer) < 512 and (more := client.recv(512)):
                answer += more
        except OSError:
            pass
        if proof.upper().encode() in answer.upper():
            client.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            return client
        client.close()


class DeviceEnd:
    """Turns what is typed into bytes for the device, and its bytes into text."""

    def __init__(self, plan: dict[str, Any]) -> None:
        self.peer = TelnetPeer(plan["speaks_telnet"], *plan["size"])
        self._line_end_file = plan["line_end_file"]
        self._is_direct = "forwarder" not in plan and "socks" not in plan
        self._synch = LostSynch(is_utf_8=codecs.lookup(plan["encoding"]).name == "utf-8")

    def encode(self, typed: bytes) -> bytes:
        # ntm writes the file before the Enter that it is for.
        if b"\r" in typed and not self.peer.line_end and os.path.exists(self._line_end_file):
            with open(self._line_end_file) as file:
                self.peer.line_end = file.read()
        if self.peer.speaks_telnet and not self._is_direct:
            self._synch.note_input(typed)
        return self.peer.encode(typed)

    def decode(self, data: bytes) -> tuple[bytes, bytes]:
        """Returns the text, and the answers to send back."""
        text, answers = self.peer.receive(data)
        return self._synch.without_mark(text), answers


def relay(
    client: socket.socket, link: socket.socket, device: DeviceEnd, forwarder: Forwarder | None, log: TextIO
) -> None:
    signals, wakeup = socket.socketpair()
    for end in (client, link, wakeup):
        end.setblocking(False)
    signal.set_wakeup_fd(wakeup.fileno())
    for number in (signal.SIGUSR1, signal.SIGWINCH):
        signal.signal(number, lambda *_: None)
    device.peer.resize(*os.get_terminal_size(0))  # it may have changed during the login
    from_client = TelnetPeer(True, 0, 0)
    queues = {client: bytearray(frame(f"ready {os.getpid()}")), link: bytearray()}
    link_is_open, announced = True, False
    while link_is_open or queues[client]:
        if device.peer.speaks_telnet and not announced:
            print("+telnet", file=log)
            announced = True
        sources: list[Any] = [signals, *([forwarder.debug] if forwarder else [])]
        if link_is_open and len(queues[client]) < _CHUNK:
            sources.append(link)
        if len(queues[link]) < _CHUNK:
            sources.append(client)
        readable, writable, _ = select.select(sources, [end for end in queues if queues[end]], [])
        if forwarder and forwarder.debug in readable:
            forwarder.read_log()
        if client in readable:
            if not (data := client.recv(_CHUNK)):
                return
            queues[link] += device.encode(from_client.receive(data)[0])
        if signals in readable:
            received = signals.recv(64)
            queues[link] += bytes([IAC, telnet.BREAK]) * received.count(signal.SIGUSR1)
            if signal.SIGWINCH in received:
                queues[link] += device.peer.resize(*os.get_terminal_size(0))
        try:
            if link in readable:
                data = link.recv(_CHUNK)
                text, answers = device.decode(data)
                queues[client] += telnet.escaped(text)
                queues[link] += answers
                link_is_open = bool(data)
            if link in writable:
                del queues[link][: link.send(queues[link])]
        except OSError as error:
            print(error, file=log)
            queues[link].clear()
            link_is_open = link_is_open and link not in readable  # its last words may still be waiting
        if client in writable:
            del queues[client][: client.send(queues[client])]


def main(plan: dict[str, Any]) -> NoReturn:
    with open(plan["log"], "a", buffering=1) as log:
        link, forwarder = reach(plan, log)
        listener = socket.create_server(("127.0.0.1", 0))
        proof = os.urandom(12).hex()
        os.write(1, frame("connecting"))
        if os.fork():
            argv = [*plan["telnet"], "--", "127.0.0.1", str(listener.getsockname()[1])]
            os.execve(argv[0], argv, {"TERM": proof, "HOME": os.devnull})  # where no .telnetrc can be
        try:
            with listener:
                client = accept_own_client(listener, proof)
            print("+connected", file=log)
            relay(client, link, DeviceEnd(plan), forwarder, log)
        except OSError as error:
            print(error, file=log)
    sys.exit(0)


if __name__ == "__main__":
    main(json.loads(sys.argv[1]))

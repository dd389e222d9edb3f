"""Simulated devices and real daemons on loopback. All of them end with the lab."""

import asyncio
import contextlib
import ctypes
import os
import signal
import socket
import subprocess
from pathlib import Path

from ntm.demo import ssh_server
from ntm.demo.ssh_server import Device
from ntm.demo.switch import PASSWORD, USER, Switch
from tests.support.client import eventually


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def is_listening(port: int) -> bool:
    """Without connecting, which would use up a console's only line."""
    rows = [row.split() for row in Path("/proc/net/tcp").read_text().splitlines()]
    return any(row[1].endswith(f":{port:04X}") and row[3] == "0A" for row in rows)


def make_key(path: Path, kind: str = "ed25519", passphrase: str = "") -> Path:
    subprocess.run(["ssh-keygen", "-q", "-t", kind, "-N", passphrase, "-f", path], check=True)
    return path


def _pty_group() -> int:
    """A daemon that is not root cannot give a new pty to any other."""
    ends = os.openpty()
    group = os.fstat(ends[1]).st_gid
    for end in ends:
        os.close(end)
    return group


def _hashed(password: str) -> str:
    crypt = ctypes.CDLL("libcrypt.so.1").crypt
    crypt.restype = ctypes.c_char_p
    return crypt(password.encode(), b"$6$rounds=1000$ntmtests").decode()


class Lab:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        folder.mkdir(exist_ok=True)
        self._servers: list = []
        self._tasks: set[asyncio.Task] = set()
        self.processes: list[subprocess.Popen] = []

    async def ssh(self, device: Switch | Device, host: str = "127.0.0.1", port: int = 0, **options) -> int:
        server = await ssh_server.listen(getattr(device, "serve", device), host, port, **options)
        self._servers.append(server)
        return server.get_port()

    def stop_listening(self) -> None:
        self._servers.pop().close()

    async def tcp(self, device: Switch | Device, greeting: bytes = b"", port: int = 0) -> int:
        """A raw port, or with a `greeting` of Telnet options, a port that asks for them."""

        async def handle(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
            self._tasks.add(asyncio.current_task())
            writer.write(greeting)
            with contextlib.suppress(OSError, asyncio.CancelledError), contextlib.closing(writer):
                await getattr(device, "serve", device)(lambda: reader.read(65536), writer.write)

        self._servers.append(server := await asyncio.start_server(handle, "127.0.0.1", port))
        return server.sockets[0].getsockname()[1]

    async def serial(self, device: Switch | Device) -> str:
        """A pty pair from socat, with the device at its far end. Returns the near end."""
        link = self.folder / f"tty{len(self.processes)}"
        self.start("socat", f"PTY,link={link},rawer", f"TCP:127.0.0.1:{await self.tcp(device)},nodelay")
        await eventually(link.exists)
        return str(link)

    def start(self, *argv: object, **environment: str) -> subprocess.Popen:
        with (self.folder / "daemons.log").open("ab") as log:
            process = subprocess.Popen(
                list(map(str, argv)),
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                env=os.environ | environment,
                start_new_session=True,
            )
        self.processes.append(process)
        return process

    async def daemon(self, *argv: object, port: int = 0, **environment: str) -> int:
        """Starts a program with a free port in place of PORT, and waits until it listens."""
        port = port or free_port()
        process = self.start(*(str(word).replace("PORT", str(port)) for word in argv), **environment)
        await eventually(lambda: is_listening(port) or process.poll() is not None)
        assert process.poll() is None, (self.folder / "daemons.log").read_text()
        return port

    def _account(self, password: str) -> dict[str, str]:
        """The environment in which a daemon sees one user of its own, so that no system account is needed."""
        folder = self.folder / f"account{len(self.processes)}"
        folder.mkdir()
        ids = f"{os.getuid()}:{os.getgid()}"
        (folder / "passwd").write_text(f"{USER}:x:{ids}::{folder}:/bin/sh\nsshd:x:65534:65534::/run/sshd:/bin/false\n")
        (folder / "shadow").write_text(f"{USER}:{_hashed(password)}:19000:0:99999:7:::\n")
        (folder / "group").write_text(f"{USER}:x:{os.getgid()}:\ntty:x:{_pty_group()}:\n")
        files = {f"NSS_WRAPPER_{name.upper()}": str(folder / name) for name in ("passwd", "shadow", "group")}
        return {"LD_PRELOAD": "libnss_wrapper.so", **files}

    async def sshd(
        self,
        *options: str,
        password: str = PASSWORD,
        key: Path | None = None,
        host_key: Path | None = None,
        program: Path | str = "/usr/sbin/sshd",
        port: int = 0,
        **environment: str,
    ) -> int:
        """OpenSSH, with /bin/sh for the switch's user."""
        if os.getuid() == 0:
            for jail in ("/run/sshd", "/var/empty"):  # Debian's, and that of other builds
                os.makedirs(jail, mode=0o755, exist_ok=True)
        host_key = host_key or make_key(self.folder / f"host{len(self.processes)}")
        authorized = self.folder / f"authorized{len(self.processes)}"
        settings = [*options, "ListenAddress=127.0.0.1", "UsePAM=no", "PermitRootLogin=yes", "StrictModes=no"]
        settings += ["PidFile=none", "PrintLastLog=no", f"AuthorizedKeysFile={authorized}"]
        authorized.write_text(Path(f"{key}.pub").read_text() if key else "")
        argv = [program, "-De", "-f", "/dev/null", "-p", "PORT", "-h", host_key]
        return await self.daemon(
            *argv, *(f"-o{setting}" for setting in settings), port=port, **self._account(password), **environment
        )

    async def agent(self, *keys: Path) -> str:
        """Returns its socket."""
        path = self.folder / f"agent{len(self.processes)}"
        self.start("ssh-agent", "-D", "-a", path)
        await eventually(path.exists)
        subprocess.run(["ssh-add", "-q", *keys], env=os.environ | {"SSH_AUTH_SOCK": str(path)}, check=True)
        return str(path)

    async def frr(self, config: str = "") -> int:
        router = Router(self, self.folder / "frr", config)
        await router.start(pager="less")
        return router.port

    async def dropbear(self) -> int:
        key = self.folder / "dropbear_key"
        subprocess.run(["dropbearkey", "-t", "ed25519", "-f", key], check=True, capture_output=True)
        argv = ["/usr/sbin/dropbear", "-FEm", "-r", key, "-P", self.folder / "dropbear.pid", "-p", "127.0.0.1:PORT"]
        return await self.daemon(*argv, **self._account(PASSWORD))

    async def telnetd(self, switch: Switch) -> int:
        """inetutils telnetd, with the switch where `login` would be."""
        login = self.folder / "login"
        login.write_text(f"#!/bin/sh\nexec socat STDIO,rawer TCP:127.0.0.1:{await self.tcp(switch)},nodelay\n")
        login.chmod(0o755)
        listen = "TCP-LISTEN:PORT,bind=127.0.0.1,fork,reuseaddr,nodelay"
        return await self.daemon("socat", listen, f"EXEC:/usr/sbin/telnetd -h -E {login},nofork")

    async def ser2net(self, device: str, accepter: str) -> int:
        config = (
            f"connection: &line#  accepter: {accepter},127.0.0.1,PORT#  connector: serialdev,{device},9600n81,local"
        )
        return await self.daemon("/usr/sbin/ser2net", "-n", "-d", "-u", "-c", "/dev/null", "-Y", config)

    async def socks(self, user: str = "", password: str = "") -> int:
        login = ["-u", user, "-P", password] if user else []
        return await self.daemon("microsocks", "-i", "127.0.0.1", "-p", "PORT", *login)

    async def close(self) -> None:
        for server in self._servers:
            server.close()
        for task in self._tasks:
            task.cancel()
        for process in self.processes:
            if process.poll() is None:
                os.killpg(process.pid, signal.SIGKILL)
                process.wait()


class Router:
    """vtysh behind sshd, with a bgpd. That may dial its neighbours, so keep them on loopback."""

    def __init__(self, lab: Lab, folder: Path, config: str, bgp_address: str = "", bgp_port: int = 0) -> None:
        self._lab, self._folder, self.port = lab, folder, free_port()
        self._listening = ["-p", bgp_port, *(["-l", bgp_address] if bgp_address else [])]
        folder.mkdir()
        self.startup_config = folder / "bgpd.conf"
        self.startup_config.write_text(config)
        (folder / "vtysh.conf").write_text("")
        self._host_key = make_key(folder / "host_key")

    async def start(self, pager: str = "") -> None:
        folder = self._folder
        files = ["--vty_socket", folder, "-f", self.startup_config, "-i", folder / "pid"]
        options = ["--no_zebra", "--skip_runas", "--no_kernel", *self._listening, "-P", "0"]
        self._bgpd = self._lab.start("/usr/lib/frr/bgpd", *options, *files)
        await eventually((folder / "bgpd.vty").exists)
        paging = f"VTYSH_PAGER={pager}" if pager else "-u VTYSH_PAGER"
        shell = f"ForceCommand=env {paging} vtysh --vty_socket {folder} --config_dir {folder}"
        await self._lab.sshd(shell, host_key=self._host_key, port=self.port)
        self._sshd = self._lab.processes[-1]

    def power_off(self) -> None:
        """sshd's children have process groups of their own."""
        children = Path(f"/proc/{self._sshd.pid}/task/{self._sshd.pid}/children").read_text().split()
        for group in [self._sshd.pid, *map(int, children), self._bgpd.pid]:
            os.killpg(group, signal.SIGKILL)
        self._sshd.wait()
        self._bgpd.wait()
        (self._folder / "bgpd.vty").unlink()


def scripted(*steps: bytes | float | str) -> Device:
    """A device that sends bytes, sleeps for a number, and for a str waits until it has been typed."""

    async def serve(read, write) -> None:
        unread = b""
        for step in steps:
            if isinstance(step, bytes):
                write(step)
            elif isinstance(step, str):
                while step.encode() not in unread:
                    if not (data := await read()):
                        return
                    unread += data
                    serve.received += data
                unread = unread.partition(step.encode())[2]
            else:
                await asyncio.sleep(step)
        while steps[-1:] != (b"",) and (data := await read()):  # a final b"" hangs up
            serve.received += data

    serve.received = bytearray()
    return serve

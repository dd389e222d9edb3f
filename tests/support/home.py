"""A throwaway home for a server, and a real `pass` store with a throwaway GPG key."""

import contextlib
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

from ntm.demo.switch import ENABLE_SECRET, PASSWORD

ROOT = Path(__file__).resolve().parents[2]
OPENSSH_10 = ROOT / ".tools" / "openssh" / "bin"
NTM = str(Path(sys.executable).with_name("ntm"))
DAEMON = " -m ntm.daemon "
ENTRIES = {
    "net/login": PASSWORD,
    "net/enable": ENABLE_SECRET,
    "net/wrong": "Hs3-not-the-password",
    "net/new": "Kd8-new-value-Yb5",
    "net/plain": "cisco",
    "net/question": "what?Gv7-secret",
    "bastion/login": "Bj6-bastion-Uf9e",
    "proxy/login": "Px2-proxy-Cn4w",
    "keys/passphrase": "Ky9 pass phrase Rt",
    "top": "Tp1-at-the-root",
}


class PassStore:
    def __init__(self, folder: Path, entries: dict[str, str], passphrase: str = "") -> None:
        (folder / "gpg").mkdir(mode=0o700, parents=True)
        (folder / "gpg" / "gpg-agent.conf").write_text("s2k-count 65536\n")  # the default takes half a second
        self.environment = {"GNUPGHOME": str(folder / "gpg"), "PASSWORD_STORE_DIR": str(folder / "store")}
        options = ["--batch", "--pinentry-mode", "loopback", "--passphrase", passphrase]
        self._run("gpg", *options, "--quick-generate-key", "ntm tests", "future-default", "default", "never")
        self._run("pass", "init", "ntm tests")
        for entry, value in entries.items():
            self.insert(entry, value)

    def insert(self, entry: str, value: str) -> None:
        self._run("pass", "insert", "--force", "--multiline", entry, stdin=f"{value}\nuser: a second line\n")

    def unlock(self, entry: str, passphrase: str) -> None:
        """As the operator's `pass show` does, until the agent stops."""
        file = f"{self.environment['PASSWORD_STORE_DIR']}/{entry}.gpg"
        self._run("gpg", "--batch", "--pinentry-mode", "loopback", "--passphrase", passphrase, "--decrypt", file)

    def stop_agent(self) -> None:
        self._run("gpgconf", "--kill", "gpg-agent")

    def _run(self, *argv: str, stdin: str = "") -> None:
        subprocess.run(argv, input=stdin, text=True, env=os.environ | self.environment, check=True, capture_output=True)


class Home:
    def __init__(self, folder: Path, store: PassStore) -> None:
        self.path = folder
        self.config = folder / ".config" / "network-terminal-mcp"
        self.state = folder / ".local" / "state" / "network-terminal-mcp"
        self.runtime, self.project = folder / "run", folder / "project"
        for needed in (self.config, self.runtime, self.project, folder / ".ssh"):
            needed.mkdir(mode=0o700, parents=True)
        self.environment = {"PATH": os.environ["PATH"], "HOME": str(folder), "XDG_RUNTIME_DIR": str(self.runtime)}
        self.environment |= {
            "NETWORK_MCP_RUNTIME_DIR": str(self.runtime / "ntm"),
            "LANG": "C.UTF-8",
            **store.environment,
        }

    def set_policy(self, text: str) -> None:
        (self.config / "policy.yml").write_text(text)

    def add_program(self, name: str, script: str) -> None:
        """Puts a shell script first on the PATH."""
        path = self.path / "bin" / name
        path.parent.mkdir(exist_ok=True)
        path.write_text(f"#!/bin/sh\n{script}\n")
        path.chmod(0o755)
        self.environment["PATH"] = f"{path.parent}:{self.environment['PATH']}"

    def run(self, *arguments: str) -> subprocess.CompletedProcess[str]:
        """Runs the `ntm` command."""
        return subprocess.run(
            [NTM, *arguments], env=self.environment, cwd=self.path, capture_output=True, text=True, timeout=60
        )

    def processes(self) -> dict[int, str]:
        """Command line and environment of each live process that was started with this home."""
        found = {}
        for folder in Path("/proc").glob("[0-9]*"):
            try:
                text = ((folder / "cmdline").read_bytes() + (folder / "environ").read_bytes()).decode(errors="replace")
            except OSError:
                continue
            if f"HOME={self.path}\0" in text and not text.startswith("gpg-agent"):
                found[int(folder.name)] = text.replace("\0", " ")
        return found

    def server_pid(self) -> int:
        """The daemon's."""
        return min(pid for pid, text in self.processes().items() if DAEMON in text)

    def programs(self) -> dict[int, str]:
        """The processes other than ntm's own."""
        return {pid: text for pid, text in self.processes().items() if DAEMON not in text and f"{NTM} " not in text}

    def stop_daemons(self) -> None:
        for pid, text in self.processes().items():
            if DAEMON in text:
                with contextlib.suppress(ProcessLookupError):
                    os.kill(pid, signal.SIGTERM)
                    os.kill(pid, signal.SIGCONT)
        deadline = time.monotonic() + 20
        while any(DAEMON in text for text in self.processes().values()):
            assert time.monotonic() < deadline, "the daemon does not end"
            time.sleep(0.01)

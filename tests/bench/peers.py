"""Installs each peer in an environment of its own under .tools/peers. Delete one to get its newest release."""

import importlib.metadata
import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

from tests.support.home import ROOT

REQUIREMENTS = {
    "scrapli": ["scrapli"],
    "netmiko": ["netmiko"],
    "expty-mcp": ["expty-mcp"],
    "netmiko-mcp": ["netmiko-mcp", "mcp<2"],
    "network-terminal-mcp": ["network-terminal-mcp==0.1.2"],  # somebody else's package, not this project
}


class Peer(NamedTuple):
    bin: Path
    version: str


def package(contestant: str) -> str:
    """A peer may compete more than once, with its variant after its name."""
    return contestant.split()[0]


def install() -> tuple[dict[str, Peer], dict[str, str]]:
    """The peers that are ready, and why the others are not."""
    with ThreadPoolExecutor() as pool:
        results = dict(zip(REQUIREMENTS, pool.map(_install, REQUIREMENTS), strict=True))
    return (
        {name: result for name, result in results.items() if isinstance(result, Peer)},
        {name: result for name, result in results.items() if isinstance(result, str)},
    )


def _install(name: str) -> Peer | str:
    folder = ROOT / ".tools" / "peers" / name
    stamp, wanted = folder / ".ready", f"{folder} {REQUIREMENTS[name]}"  # an environment does not survive a move
    if not stamp.exists() or stamp.read_text() != wanted:
        if not (python := _python_312() if name == "network-terminal-mcp" else sys.executable):
            return "it needs Python 3.12, and neither PATH nor pyenv has one"
        print(f"Installing {name}", file=sys.stderr)
        pip = [folder / "bin" / "python", "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
        for argv in ([python, "-m", "venv", "--clear", folder], [*pip, *REQUIREMENTS[name]]):
            try:
                subprocess.run(argv, check=True, capture_output=True, text=True, timeout=600)
            except subprocess.SubprocessError as error:
                print(getattr(error, "stderr", None) or error, file=sys.stderr)
                return "it did not install"
        stamp.write_text(wanted)
    (found,) = importlib.metadata.distributions(name=name, path=[str(next(folder.glob("lib/*/site-packages")))])
    return Peer(folder / "bin", found.version)


def _python_312() -> str | None:
    pyenv = Path(os.environ.get("PYENV_ROOT") or Path.home() / ".pyenv")
    for python in (shutil.which("python3.12"), *map(str, sorted(pyenv.glob("versions/3.12*/bin/python")))):
        # A pyenv shim is on the PATH even when its version is not selected, and then fails.
        if python and subprocess.run([python, "-V"], capture_output=True, timeout=30).returncode == 0:
            return python
    return None

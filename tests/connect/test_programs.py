"""What differs between systems."""

import asyncio
import platform
import resource
import sys

import pytest

from ntm import programs


@pytest.mark.parametrize(
    ("system", "release", "hint"),
    [
        ("linux", {"ID": "ubuntu", "ID_LIKE": "debian"}, "apt install openssh-client"),
        ("linux", {"ID": "rocky", "ID_LIKE": "rhel centos fedora"}, "dnf install openssh-clients"),
        ("linux", {"ID": "nixos"}, "Install ssh with this system's package manager."),
        ("darwin", None, "brew install openssh"),
    ],
)
def test_an_install_hint_fits_the_system(monkeypatch, system, release, hint):
    def read_release():
        if not release:
            raise FileNotFoundError
        return release

    monkeypatch.setattr(sys, "platform", system)
    monkeypatch.setattr(platform, "freedesktop_os_release", read_release)
    assert programs.missing("ssh-keygen").message.endswith(hint)
    assert ("apt" in programs.how_to_get_older_ssh()) == hint.startswith("apt")


async def test_the_file_limit_is_neither_tight_nor_huge(ntm, lab, switch):
    server, port = ntm.home.server_pid(), await lab.ssh(switch)
    hard = resource.prlimit(server, resource.RLIMIT_NOFILE)[1]
    for handed_down in (hard, 256):
        resource.prlimit(server, resource.RLIMIT_NOFILE, (handed_down, hard))
        await asyncio.sleep(0.4)  # the last count of descriptors holds for a while
        await ntm.open(port)
        assert resource.prlimit(server, resource.RLIMIT_NOFILE)[0] == min(4096, hard)

"""What is taken from the user's ssh config."""

from pathlib import Path

from ntm.connect.address import Address
from ntm.connect.user_config import read_host_config


async def test_a_match_for_another_host_does_not_apply(tmp_path):
    (tmp_path / "config").write_text('Match host other exec "true"\nServerAliveInterval 30\n')
    assert not (await read_host_config(Address("127.0.0.1"), tmp_path / "config")).lines


async def test_a_relative_key_is_found_from_any_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("key").touch()
    Path("config").write_text("IdentityFile key\n")
    config = await read_host_config(Address("127.0.0.1"), tmp_path / "config")
    assert config.files("identityfile") == [str(tmp_path / "key")]

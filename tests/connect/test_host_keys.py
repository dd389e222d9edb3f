import subprocess

import asyncssh


def new_key(kind="ssh-ed25519"):
    return asyncssh.generate_private_key(kind)


async def test_an_unknown_key_is_refused_until_trusted(each_ssh, ntm, lab, switch):
    key = new_key()
    port = await lab.ssh(switch, server_host_keys=[key])
    reply = await ntm.try_open(port, host_key_policy=None)
    assert reply.error == "host_key_unknown" and f'host_key_fingerprint="{key.get_fingerprint()}"' in reply.text
    wrong = await ntm.try_open(port, host_key_fingerprint=new_key().get_fingerprint())
    assert wrong.error == "host_key_changed" and key.get_fingerprint() in wrong.text
    assert not [record for record in ntm.audit() if record["event"] == "secret"]
    await ntm.open(port, host_key_policy=None, host_key_fingerprint=key.get_fingerprint())
    await ntm.open(port, host_key_policy="strict")
    assert (ntm.home.state / "known_hosts").stat().st_mode & 0o777 == 0o600
    assert (await ntm.try_open(port, host_key_fingerprint=new_key().get_fingerprint())).error == "host_key_changed"


async def test_a_changed_key(each_ssh, ntm, lab, switch):
    old, new = new_key(), new_key()
    port = await lab.ssh(switch, server_host_keys=[old])
    users_file = ntm.home.path / ".ssh" / "known_hosts"
    users_file.write_text(f"[127.0.0.1]:{port} {old.export_public_key().decode()}")
    subprocess.run(["ssh-keygen", "-H", "-f", users_file], check=True, capture_output=True)
    before = users_file.read_bytes()
    await ntm.open(port, host_key_policy="strict")
    assert "warning" not in (await ntm.open(port, host_key_policy="accept_changed")).opening.keys
    for key in (new, new_key("ecdsa-sha2-nistp256")):
        lab.stop_listening()
        await lab.ssh(switch, port=port, server_host_keys=[key])
        reply = await ntm.try_open(port, host_key_policy="accept_new")
        assert reply.error == "host_key_changed" and key.get_fingerprint() in reply.text
        ntm.home.set_policy("defaults: {allow_changed_host_key: false}")
        assert (await ntm.try_open(port, host_key_policy="accept_changed")).error == "policy_denied"
        assert (await ntm.try_open(port, host_key_fingerprint=key.get_fingerprint())).error == "policy_denied"
        ntm.home.set_policy("")
        assert (await ntm.open(port, host_key_policy="accept_changed")).opening.keys["warning"] == "host_key_changed"
        await ntm.open(port, host_key_policy="strict")
    assert len((ntm.home.state / "known_hosts").read_text().splitlines()) == 1
    assert users_file.read_bytes() == before


async def test_a_revoked_key_is_never_accepted(each_ssh, ntm, lab, switch):
    key = new_key()
    port = await lab.ssh(switch, server_host_keys=[key])
    (ntm.home.path / ".ssh" / "known_hosts").write_text(f"@revoked * {key.export_public_key().decode()}")
    assert "revoked" in (await ntm.try_open(port, host_key_policy="accept_changed")).text

import os
import shutil
import tempfile
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from ntm.demo.switch import Switch
from tests.support.client import serving
from tests.support.home import ENTRIES, OPENSSH_10, ROOT, Home, PassStore
from tests.support.lab import Lab
from tests.support.seat import Seat

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture
def anyio_backend():
    return "asyncio"


@pytest.fixture
def folder():
    """Shorter than tmp_path, since sockets live in it."""
    path = Path(tempfile.mkdtemp(prefix="ntm-test-"))
    yield path
    shutil.rmtree(path, ignore_errors=True)


@pytest.fixture(scope="session")
def store():
    with tempfile.TemporaryDirectory(prefix="ntm-store-") as path:
        store = PassStore(Path(path), ENTRIES)
        yield store
        store.stop_agent()


@pytest.fixture
def home(folder, store):
    home = Home(folder / "home", store)
    yield home
    home.stop_daemons()


@pytest.fixture(params=["system-ssh", "openssh-10"])
def each_ssh(request, home):
    """List it before `ntm` to run a test with both clients."""
    if request.param == "openssh-10":
        home.environment["PATH"] = f"{request.getfixturevalue('openssh_10')}:{os.environ['PATH']}"


@pytest.fixture
def openssh_10():
    if not (OPENSSH_10 / "ssh").exists():
        pytest.skip("tests/setup installs OpenSSH 10 where micromamba is on the PATH")
    return OPENSSH_10


@pytest.fixture
def netkit_telnet():
    program = ROOT / ".tools" / "netkit" / "usr" / "bin" / "telnet-ssl"
    if not program.exists():
        pytest.skip("tests/setup unpacks netkit's telnet on Debian")
    return program


@pytest.fixture
async def lab(folder):
    lab = Lab(folder / "lab")
    yield lab
    await lab.close()


@pytest.fixture
async def ntm(home, lab):
    async with serving(home) as ntm:
        yield ntm


@pytest.fixture
def switch():
    return Switch(hostname="sw1", privileged=True)


@pytest.fixture
async def terminal(ntm, lab, switch):
    return await ntm.open(await lab.ssh(switch))


@pytest.fixture
async def seat(home):
    """Starts `ntm` with the given arguments in a terminal of its own."""
    seats = []

    def start(*arguments, **options):
        seats.append(Seat(home, *arguments, **options))
        return seats[-1]

    yield start
    for started in seats:
        started.close()

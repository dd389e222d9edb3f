"""What is shipped runs outside the checkout."""

import os
import subprocess
import sys
import sysconfig
import zipfile

import pytest

from tests.support.home import ROOT


def run(*argv, **options):
    result = subprocess.run(list(map(str, argv)), capture_output=True, text=True, **options)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


@pytest.fixture(autouse=True)
def own_daemon(home, monkeypatch):
    monkeypatch.setenv("NETWORK_MCP_RUNTIME_DIR", home.environment["NETWORK_MCP_RUNTIME_DIR"])
    yield
    assert "Nothing was running" in home.run("stop").stdout


def test_the_demo(folder):
    output = run(ROOT / "wrappers" / "ntm", "demo", cwd=folder, env=os.environ | {"NTM_EXTRAS": "demo,test"})
    assert "Authorised use only" in output and "state=closed" in output


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_install_runs_the_demo(folder, source):
    if source == "wheel":
        run(sys.executable, "-m", "build", "--outdir", folder, ROOT)
        (package,) = folder.glob("*.whl")
        shipped = {name.rpartition("/")[2] for name in zipfile.ZipFile(package).namelist() if "/wrappers/" in name}
        assert shipped == {path.name for path in (ROOT / "wrappers").iterdir() if path.is_file()} - {"ntm"}
    else:
        package = f"git+file://{ROOT}"
    venv = folder / "venv"
    run(sys.executable, "-m", "venv", "--without-pip", venv)
    run(sys.executable, "-m", "pip", "--python", venv / "bin" / "python", "install", "--no-deps", package)
    # The dependencies are borrowed, to save a download. Their folder holds no ntm, only a .pth that is not read.
    (site_packages,) = venv.glob("lib/*/site-packages")
    (site_packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    where = run(venv / "bin" / "python", "-c", "import ntm.paths; print(ntm.paths.wrapper('askpass'))", cwd=folder)
    assert where.startswith(str(venv))
    assert "state=closed" in run(venv / "bin" / "ntm", "demo", cwd=folder)

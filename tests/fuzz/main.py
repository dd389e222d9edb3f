import sys

import atheris

with atheris.instrument_imports(include=["ntm", "telnet_peer"]):
    from tests.fuzz import targets

target = targets.TARGETS[sys.argv.pop(1)]
atheris.Setup(sys.argv, target)
atheris.Fuzz()

import sys

import atheris

with atheris.instrument_imports(include=["ntm"]):
    from tests.fuzz import targets

target = getattr(targets, sys.argv.pop(1))
atheris.Setup(sys.argv, target)
atheris.Fuzz()

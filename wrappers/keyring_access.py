"""Gets or sets one keyring entry. It is a program because backends are found through the environment.

It reads [service, user, new value or null] as JSON, and prints the value as JSON, or the kind of the failure.
"""

import contextlib
import json
import sys


def access(service: str, user: str, new_value: str | None) -> str | None:
    import keyring  # here, so that a backend that cannot load is a failure like any other

    if new_value is None:
        return keyring.get_password(service, user)
    keyring.set_password(service, user, new_value)
    return None


if __name__ == "__main__":
    try:
        with contextlib.redirect_stdout(sys.stderr):
            value = access(*json.load(sys.stdin))
    except Exception as error:  # each backend raises its own kinds, and a message could quote the value
        print(type(error).__name__, end="")
        sys.exit(1)
    print(json.dumps(value))

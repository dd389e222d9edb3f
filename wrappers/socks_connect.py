"""ProxyCommand for SOCKS5: connects, hands the socket to ssh, and exits.

Usage: socks_connect.py LOG PROXY_HOST PROXY_PORT USER HOST PORT
"""

import os
import socket
import subprocess
import sys

from python_socks import ProxyConnectionError, ProxyError, ProxyTimeoutError, ProxyType
from python_socks.sync import Proxy


def connect(log_path: str, proxy_host: str, proxy_port: str, user: str, host: str, port: str) -> socket.socket:
    """Exits on failure, with the reason in the log."""
    password = None
    if user:
        question = [os.environ["SSH_ASKPASS"], f"{user}@{proxy_host}'s password: "]
        answer = subprocess.run(question, env={**os.environ, "NTM_HOP": "0"}, stdout=subprocess.PIPE, check=True)
        password = answer.stdout.decode().removesuffix("\n")
    proxy = Proxy(ProxyType.SOCKS5, proxy_host, int(proxy_port), user or None, password, rdns=True)
    with open(log_path, "a") as log:
        try:
            link: socket.socket = proxy.connect(host, int(port), timeout=3600)  # ntm keeps the real limit
        except (ProxyConnectionError, ProxyTimeoutError, OSError) as error:
            print(error.__cause__ or error, file=log)
        except ProxyError as error:
            if "authentication" in str(error).lower():
                print(f"+auth_failed\n{error}", file=log)
            elif error.error_code is None:
                print(f"{error}. Is it a SOCKS5 proxy?", file=log)
            else:
                print(f"channel 0: open failed: {error}", file=log)  # as a jump host would put it
        else:
            print("+connected", file=log)
            link.settimeout(None)
            return link
    sys.exit(1)


if __name__ == "__main__":
    connection = connect(*sys.argv[1:])
    socket.send_fds(socket.socket(fileno=1), [b"\0"], [connection.fileno()])

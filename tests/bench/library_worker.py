"""Runs in a library's own environment: takes a JSON request a line, and answers with the seconds and the text."""

import json
import os
import sys
import time


class Scrapli:
    def __init__(self, transport: str = "") -> None:
        import scrapli

        # By default it runs the system ssh, which would read and write the real user's files.
        own_files = {"ssh_config_path": "/dev/null", "known_hosts_path": os.path.abspath("known_hosts")}
        system_ssh = scrapli.TransportBinOptions(enable_strict_key=False, **own_files)
        self._library, self._transport = scrapli, scrapli.TransportSsh2Options() if transport else system_ssh

    def login(self, port: int, user: str, password: str) -> None:
        self._cli = self._library.Cli(
            "127.0.0.1",
            port=port,
            definition_file_or_name="cisco_iosxe",
            auth_options=self._library.AuthOptions(username=user, password=password),
            session_options=self._library.SessionOptions(operation_timeout_s=30),
            transport_options=self._transport,
        )
        self._cli.open()

    def run(self, command: str) -> str:
        return self._cli.send_input(command).result

    def configure(self) -> None:
        self._cli.enter_mode("configuration")

    def paste(self, lines: list[str]) -> None:
        self._cli.send_inputs(lines, requested_mode="configuration")

    def end(self) -> None:
        self._cli.enter_mode("privileged_exec")

    def logout(self) -> None:
        self._cli.close()


class Netmiko:
    def __init__(self) -> None:
        import netmiko

        self._connect = netmiko.ConnectHandler

    def login(self, port: int, user: str, password: str) -> None:
        self._link = self._connect(
            device_type="cisco_ios", host="127.0.0.1", port=port, username=user, password=password
        )

    def run(self, command: str) -> str:
        # Otherwise it first spends a round trip on finding the prompt.
        return self._link.send_command(command, auto_find_prompt=False, read_timeout=30)

    def configure(self) -> None:
        self._link.config_mode()

    def paste(self, lines: list[str]) -> None:
        self._link.send_config_set(lines, enter_config_mode=False, exit_config_mode=False)

    def end(self) -> None:
        self._link.exit_config_mode()

    def logout(self) -> None:
        self._link.disconnect()


def main() -> None:
    library = {"scrapli": Scrapli, "netmiko": Netmiko}[sys.argv[1]](*sys.argv[2:])
    for line in sys.stdin:
        action, *arguments = json.loads(line)
        began = time.perf_counter()
        try:
            text = getattr(library, action)(*arguments)
            answer = [time.perf_counter() - began, text or ""]
        except Exception as error:
            answer = [None, repr(error)]
        print(json.dumps(answer), flush=True)


if __name__ == "__main__":
    main()

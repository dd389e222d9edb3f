"""The commands of the simulated switch, after IOS."""

import asyncio
import functools
import re
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field

from ntm.demo.line_editor import HangUp, LineEditor

USER, PASSWORD, ENABLE_SECRET = "demo", "Vq7-login-Lr2x", "Tz4-enable-Wm8k"
_INVALID = "% Invalid input detected at '^' marker.\n"
_CONFIG_WORDS = (
    "interface",
    "description",
    "switchport",
    "shutdown",
    "vlan",
    "name",
    "ip",
    "snmp-server",
    "username",
    "ntp",
)
_STARTUP_CONFIG = (
    "enable secret 9 $9$Qm3xLr8vTz1aKd$0pWn5sYc7hJb",
    "snmp-server community Nx5-monitor-Qp RO",
    "interface GigabitEthernet0/1",
    " description uplink",
    "interface GigabitEthernet0/2",
    " description printer",
)


def mac_row(index: int) -> str:
    return f"{index % 4094 + 1:>4}    0011.{index >> 16:04x}.{index & 0xFFFF:04x}    DYNAMIC     Gi0/{index % 48 + 1}"


@functools.lru_cache(maxsize=4)
def _mac_table(count: int) -> bytes:
    return "".join(f"{mac_row(index)}\r\n" for index in range(count)).encode()


@dataclass
class Switch:
    """One device. Its sessions share the configuration."""

    hostname: str = "demo-sw1"
    banner: str = "Simulated switch. Authorised use only.\n\n"
    privileged: bool = False  # sessions start enabled
    asks_login: bool = False  # in band, as over Telnet
    page_length: int = 24
    save_s: float = 0.0
    config: list[str] = field(default_factory=lambda: list(_STARTUP_CONFIG))
    received: bytearray = field(default_factory=bytearray)  # every byte that any session was sent
    commands: list[str] = field(default_factory=list)  # every line that it ran
    extra: dict[str, Callable[[LineEditor], Awaitable[None]]] = field(default_factory=dict)  # by whole line

    async def serve(self, read: Callable[[], Awaitable[bytes]], write: Callable[[bytes], object]) -> None:
        async def read_and_keep() -> bytes:
            self.received += (data := await read())
            return data

        editor = LineEditor(read_and_keep, write)
        try:
            await _Shell(self, editor).run()
        except HangUp:
            editor.flush()


class _Shell:
    def __init__(self, switch: Switch, editor: LineEditor) -> None:
        self._switch, self._editor = switch, editor
        self._privileged, self._mode, self._length = switch.privileged, "", switch.page_length
        self._section = 0
        self._commands: dict[str, Callable[[list[str]], Awaitable[None]]] = {
            "show clock": self._printing("*09:14:07.123 UTC Sat Jan 2 2027"),
            "show version": self._printing("ntm simulated switch, version 1.0", "48 Gigabit Ethernet interfaces"),
            "show interfaces status": self._printing(
                "Port      Status       Vlan  Speed",
                *(f"Gi0/{port:<5} connected    1     a-1000" for port in range(1, 49)),
            ),
            "show mac address-table": self._show_macs,
            "show running-config": self._show_config,
            "terminal length": self._set_length,
            "enable": self._enable,
            "configure terminal": self._configure,
            "write": self._write,
            "reload": self._reload,
            "exit": self._exit,
        }

    async def run(self) -> None:
        switch, editor = self._switch, self._editor
        editor.say(switch.banner)
        while switch.asks_login and (await editor.line("Username: "), await editor.secret("Password: ")) != (
            USER,
            PASSWORD,
        ):
            editor.say("% Login invalid\n\n")
        while True:
            prompt = (
                f"{switch.hostname[:20]}({self._mode})#" if self._mode else switch.hostname + ">#"[self._privileged]
            )
            line = await editor.line(prompt, self._completions)
            if not line.strip() or line.lstrip().startswith("!"):
                continue
            switch.commands.append(line)
            if line in switch.extra:
                await switch.extra[line](editor)
            elif self._mode and not line.startswith("do "):
                await self._change(line)
            else:
                await self._execute(line.removeprefix("do ").split())

    async def _execute(self, words: list[str]) -> None:
        for name, command in self._commands.items():
            parts = name.split()
            allowed = self._privileged or parts[0] not in ("configure", "write", "reload")
            if allowed and len(words) >= len(parts) and all(map(str.startswith, parts, words)):
                return await command(words[len(parts) :])
        return self._editor.say(f"^\n{_INVALID}\n")

    def _completions(self, text: str) -> list[str]:
        *typed, partial = text.split(" ")
        names = [[*name.split(), "<cr>"] for name in (_CONFIG_WORDS if self._mode else self._commands)]
        following = [
            name[len(typed)] for name in names if len(name) > len(typed) and all(map(str.startswith, name, typed))
        ]
        return sorted({word for word in following if word.startswith(partial)})

    def _printing(self, *lines: str) -> Callable[[list[str]], Awaitable[None]]:
        return lambda _: self._editor.page(lines, self._length)

    async def _show_macs(self, arguments: list[str]) -> None:
        count = int(arguments[0]) if arguments else 620
        if self._length:
            await self._editor.page([mac_row(index) for index in range(count)], self._length)
        else:
            self._editor.say_bytes(_mac_table(count))

    async def _show_config(self, _: list[str]) -> None:
        await self._editor.page([f"hostname {self._switch.hostname}", *self._switch.config, "end"], self._length)

    async def _set_length(self, arguments: list[str]) -> None:
        self._length = int(arguments[0])

    async def _enable(self, _: list[str]) -> None:
        self._privileged = self._privileged or await self._editor.secret("Password: ") == ENABLE_SECRET
        self._editor.say("" if self._privileged else "% Access denied\n\n")

    async def _configure(self, _: list[str]) -> None:
        self._editor.say("Enter configuration commands, one per line.  End with CNTL/Z.\n")
        self._mode = "config"

    async def _write(self, _: list[str]) -> None:
        self._editor.flush()
        await asyncio.sleep(self._switch.save_s)
        self._editor.say("[OK]\n")

    async def _reload(self, _: list[str]) -> None:
        self._editor.say("Proceed with reload? [confirm]")
        key = await self._editor.key()
        self._editor.say("\n")
        if key in "\ry":
            self._editor.say("Reloading.\n")
            raise HangUp

    async def _exit(self, _: list[str]) -> None:
        raise HangUp

    async def _change(self, line: str) -> None:
        config, words = self._switch.config, line.split()
        text = " ".join(words)
        if text in ("end", "exit"):
            self._mode = "config" if text == "exit" and self._mode != "config" else ""
        elif words[0] == "hostname":
            self._switch.hostname = words[-1]
        elif banner := re.match(r"banner motd (\^C|\S)", text):
            self._editor.say(f"Enter TEXT message.  End with the character '{banner[1]}'.\n")
            config.append(text)
            while banner[1] not in (text := await self._editor.line("")):
                config.append(text)
            config.append(text)
        elif words[0] == "no":
            config[:] = [kept for kept in config if not f"{kept.strip()} ".startswith(f"{text[3:]} ")]
        elif words[0] not in _CONFIG_WORDS:
            self._editor.say(f"^\n{_INVALID}\n")
        elif words[0] == "interface":
            config += [text] * (text not in config)
            self._mode, self._section = "config-if", config.index(text)
        elif self._mode == "config-if" and words[0] in ("description", "switchport", "shutdown"):
            self._section += 1
            replaces = self._section < len(config) and config[self._section].startswith(f" {words[0]} ")
            config[self._section : self._section + replaces] = [f" {text}"]
        else:
            config.append(text)

"""The terminal side of the simulated switch: echo, editing, help, history and a pager, after IOS."""

from collections.abc import Awaitable, Callable, Sequence

MORE = " --More-- "
_ERASE_MORE = "\b" * 9 + " " * 8 + "\b" * 9


class HangUp(Exception):
    pass


class LineEditor:
    def __init__(self, read: Callable[[], Awaitable[bytes]], write: Callable[[bytes], object]) -> None:
        self._read, self._write = read, write
        self._unread = ""
        self._position = 0
        self._output: list[str] = []
        self._previous = ""

    def say(self, text: str) -> None:
        self._output.append(text.replace("\n", "\r\n"))

    def say_bytes(self, data: bytes) -> None:
        self.flush()
        self._write(data)

    def flush(self) -> None:
        text, self._output = "".join(self._output), []
        if text:
            self._write(text.encode(errors="surrogateescape"))

    async def key(self) -> str:
        while self._position == len(self._unread):
            self.flush()
            if not (data := await self._read()):
                raise HangUp
            self._unread, self._position = data.decode(errors="surrogateescape").replace("\0", ""), 0
        self._position += 1
        return self._unread[self._position - 1]

    async def secret(self, prompt: str) -> str:
        self.say(prompt)
        text = ""
        while (key := await self.key()) not in "\r\n\x03":
            text += key
        self.say("\n")
        return text

    async def line(self, prompt: str, completions: Callable[[str], list[str]] | None = None) -> str:
        self.say(prompt)
        text = ""
        while (key := await self.key()) not in "\r\n\x1a":
            changed = text
            if key == "\x03":
                self.say("\n")
                return ""
            if key == "?" and completions:
                self.say("?\n" + "".join(f"  {word}\n" for word in completions(text)) + f"\n{prompt}{text}")
            elif key == "\t" and completions:
                words = completions(text)
                changed = text[: text.rfind(" ") + 1] + words[0] + " " if len(words) == 1 else text
            elif key == "\x1b":
                changed = self._previous if await self.key() + await self.key() == "[A" else text
            elif key in "\b\x7f\x15":
                changed = "" if key == "\x15" else text[:-1]
            elif key >= " ":
                changed = text + key
            self.say(changed[len(text) :] if changed.startswith(text) else "\b \b" * len(text) + changed)
            text = changed
        self.say("\n")
        self._previous = text or self._previous
        return text

    async def page(self, lines: Sequence[str], length: int) -> None:
        step = length - 1 if length else len(lines) + 1
        for start in range(0, len(lines), step):
            if start:
                self.say(MORE)
                key = await self.key()
                self.say(_ERASE_MORE)
                if key != " ":
                    return
            self.say("\n".join(lines[start : start + step]) + "\n")

"""Whether the prompt is that of the device which was dialled, or of one behind a typed login."""

from ntm.dialogue.prompts import is_same_device, name_in


class Whereabouts:
    def __init__(self) -> None:
        self._home: str | None = None
        self.visited = ""  # the name in the other device's prompt

    def note_prompt(self, prompt: str, *, follows_login: bool) -> None:
        """Without a login, a new name means that the device was renamed."""
        name = name_in(prompt)
        is_away = self._home not in (None, name) and (follows_login or self.visited)
        if not is_away:
            self._home, self.visited = name, ""
        elif follows_login or not is_same_device(name, self.visited):
            self.visited = name or prompt.strip()

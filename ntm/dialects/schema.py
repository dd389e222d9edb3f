"""The format of a dialect file: what is known about one family of devices. See docs/devices.md."""

import re
from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from ntm.keys import key_text
from ntm.yaml_file import Section


def _known_key(name: str) -> str:
    if len(name) > 1 and key_text(name) is None:
        raise ValueError("expected one character, or a key name such as space or ctrl-x")
    return key_text(name) or name


_LIST_NAME = re.compile(r"(?<![^\s|{])@(\w+)")
Key = Annotated[str, AfterValidator(_known_key)]
WordList = list[Annotated[str, Field(pattern="^[ -~]+$"), AfterValidator(str.lower)]]
Words = Annotated[WordList, Field(min_length=1)]
Command = Annotated[str, Field(pattern=r"\S")]
LineEnd = Literal["cr", "crlf", "crnul"]
Kind = Literal["prompt", "continuation", "question", "username", "password", "secret", "pager", "progress", "other"]


class Pager(Section):
    marker: str
    key: Key = " "
    quit: Key = "q"
    all: Key | None = None  # it shows the rest with no further stop
    live: bool = False  # it redraws for ever, and only `quit` ends it
    by_form: bool = False  # it applies only where no other marker does
    weak: bool = False  # ordinary output can look like this marker


class LineClearing(Section):
    prompt: str
    key: Key


class Family(Section):
    """How to tell that a device can be one of this dialect's. Rules that permit something apply only then."""

    prompts: list[str] = []
    banners: list[str] = []
    exclusive: bool = False  # such a prompt is no other built-in family's, and takes none of their commands
    shell: bool = False  # commands print what they like, so output after a change is no sign of trouble


class LogBlock(Section):
    start: str
    end: str
    lines: int = Field(40, gt=0)


class Mask(Section):
    when: Words  # a line without any of these is passed over, which keeps plain output fast
    pattern: str  # each group is a secret
    in_prose: bool = False  # its shape is proof enough, even in a description
    after: str | None = None  # a heading: `when` is then looked for in it, and `pattern` in later lines
    until: str | None = None
    until_blank: bool = False
    indented: bool = False  # it ends at a line that is not indented more than the heading
    lines: int = Field(200, gt=0)
    spares: bool = False  # its groups are no secrets, whatever other rules say


class SecretWords(Section):
    """The words from which ntm tells a secret's name, and its value from other text."""

    strong: WordList = []
    weak: WordList = []
    vague: WordList = []
    qualifiers: WordList = []
    contexts: dict[str, WordList] = {}
    public: WordList = []
    endings: WordList = []
    settings: WordList = []
    attributes: WordList = []
    no_values: WordList = []
    articles: WordList = []
    fillers: WordList = []


class Wrap(Section):
    when: Words
    pattern: str  # matches a line that goes on in the next; its group, if any, is the continuation mark


class Commands(Section):
    words: dict[str, list[Command]] = {}  # alternatives that the tables below name as @name
    read: list[Command] = []
    read_outside_config: list[Command] = []  # in a mode for configuring, the same words set something
    change: list[Command] = []
    destructive: list[Command] = []
    prefixes: list[Command] = []
    filters: list[Command] = []
    writing_filters: list[Command] = []
    remarks: list[Command] = []
    hops: list[Command] = []
    remote_logins: list[Command] = []
    modes: list[Command] = []  # they only enter or leave a mode
    spellings: list[Command] = []  # the short forms of one command
    nested: bool = False  # whatever stands in [brackets] is run as a command

    def expanded(self, pattern: str) -> str:
        return _LIST_NAME.sub(lambda found: "|".join(self.words.get(found[1], [found[0]])), pattern)


class Examples(Section):
    lines: dict[Kind, list[str]] = {}
    errors: list[str] = []
    not_errors: list[str] = []
    refusals: list[str] = []  # after a change
    harmless: list[str] = []  # after a change
    logs: list[str] = []
    read: list[str] = []
    change: list[str] = []
    destructive: list[str] = []
    masked: list[str] = []  # with each secret between « and »
    untouched: list[str] = []


class Dialect(Section):
    family: Family = Field(default_factory=Family)
    prompts: list[str] = []
    not_prompts: list[str] = []
    flashing_prompts: list[str] = []
    continuations: list[str] = []
    questions: list[str] = []
    one_key_questions: list[str] = []
    line_questions: list[str] = []
    saving_questions: list[str] = []
    menus: list[str] = []
    config_prompts: list[str] = []
    renames: list[str] = []
    usernames: list[str] = []
    passwords: list[str] = []
    secrets: list[str] = []
    progress: list[str] = []
    login_failures: list[str] = []
    errors: list[str] = []
    refusal_words: list[str] = []
    notices: list[str] = []
    successes: list[str] = []
    connections: list[str] = []
    logs: list[str] = []
    log_blocks: list[LogBlock] = []
    text_commands: list[str] = []
    text_notices: list[str] = []
    pagers: list[Pager] = []
    labels_for_all: list[str] = []
    file_pagers: list[str] = []
    clear_line: list[LineClearing] = []
    line_end: LineEnd | None = None  # what Enter is over Telnet
    commands: Commands = Field(default_factory=Commands)
    masks: list[Mask] = []
    secret_words: SecretWords = Field(default_factory=SecretWords)
    secret_types: list[str] = []
    prose: list[str] = []
    wraps: list[Wrap] = []
    examples: Examples = Field(default_factory=Examples)

    def patterns(self) -> list[str]:
        listed = [value for _, field in self if isinstance(field, list) for value in field]
        names = ("marker", "prompt", "pattern", "after", "until", "start", "end")
        nested = [getattr(value, name, None) for value in listed for name in names]
        every = [*listed, *nested, *self.family.prompts, *self.family.banners]
        return [value for value in every if isinstance(value, str)]


def pattern_problem(pattern: str) -> str | None:
    try:
        if re.compile(f"(?:{pattern})").search(""):
            return "it matches an empty line"
    except re.error as error:
        return error.msg
    return None

"""Reads a user's YAML file into a model, naming the line of each mistake."""

import difflib
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar, get_args

from pydantic import BaseModel, ConfigDict, ValidationError
from pydantic_core import ErrorDetails

if TYPE_CHECKING:
    from yaml import Node

MAX_FILE_BYTES = 1 << 20
_MAX_VALUES = 200_000  # aliases can make a small file expand without end
_Location = tuple[str | int, ...]


class FileError(Exception):
    """A file cannot be used. The message names the file, the line and the remedy."""


class Section(BaseModel):
    """Part of a file. Its keys are known in advance and may be written in any case."""

    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True, allow_inf_nan=False)


Model = TypeVar("Model", bound=Section)


def load(path: Path, model: type[Model]) -> Model:
    import yaml  # slow to import, and a client waits for the daemon's start

    try:
        with path.open("rb") as file:
            content = file.read(MAX_FILE_BYTES + 1)
        if len(content) > MAX_FILE_BYTES:
            raise FileError(f"{path} is larger than {MAX_FILE_BYTES} bytes. Shorten it.")
        root = yaml.compose(content, Loader=yaml.CSafeLoader)
        reader = _Reader(path)
        return model.model_validate(reader.read(root, model, ()) if root else {})
    except OSError as error:
        raise FileError(f"{path} cannot be read: {error.strerror}. Check its permissions.") from None
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise FileError(
            f'{path} line {line}: {error.problem}. Indent with spaces, and quote values such as "*".'
        ) from None
    except (yaml.YAMLError, RecursionError):
        raise FileError(f"{path} is not plain YAML text. Save it as UTF-8.") from None
    except ValidationError as error:
        raise FileError("\n".join(reader.explain(problem) for problem in error.errors()[:10])) from None


def nearest(name: str, known: list[str]) -> str:
    return difflib.get_close_matches(name, known, n=1, cutoff=0)[0]


class _Reader:
    """Turns nodes into plain data. Scalars stay text: YAML would read the host 10.10 as 10.1."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._lines: dict[_Location, int] = {}

    def read(self, node: "Node", expected: Any, where: _Location) -> Any:
        import yaml

        self._lines.setdefault(where, node.start_mark.line + 1)
        if len(self._lines) > _MAX_VALUES:
            raise self._error(node, "the file holds too many values. Shorten it")
        is_section = isinstance(expected, type) and issubclass(expected, Section)
        inner = next((kind for kind in reversed(get_args(expected)) if kind is not ...), None)
        if isinstance(node, yaml.SequenceNode):
            return [self.read(item, inner, (*where, index)) for index, item in enumerate(node.value)]
        if isinstance(node, yaml.ScalarNode):
            if not node.tag.startswith("tag:yaml.org"):
                raise self._error(node, f"YAML reads {node.tag} as a tag. Put the value in quotes")
            if node.tag.endswith(":null"):
                return {} if is_section else None
            return node.value
        mapping: dict[str, Any] = {}
        for key_node, value_node in node.value:
            key, kind = str(key_node.value), inner
            if is_section:
                key = key.lower()
                if key not in expected.model_fields:
                    hint = nearest(key, list(expected.model_fields))
                    raise self._error(key_node, f"unknown key {key!r}. The nearest one here is {hint!r}")
                kind = expected.model_fields[key].annotation
            if key in mapping:
                raise self._error(key_node, f"{key!r} is given twice. Keep one")
            self._lines[(*where, key)] = key_node.start_mark.line + 1
            mapping[key] = self.read(value_node, kind, (*where, key))
        return mapping

    def explain(self, problem: ErrorDetails) -> str:
        where = problem["loc"]
        name = ".".join(str(part) for part in where) or "the file"
        while where not in self._lines:
            where = where[:-1]
        reason = problem["msg"].removeprefix("Value error, ")
        if problem["type"] == "model_type":
            reason = "expected `key: value` lines"
        given = f" (found {problem['input']!r:.80})" if isinstance(problem["input"], str) else ""
        return f"{self._path} line {self._lines[where]}: {name}: {reason}{given}."

    def _error(self, node: "Node", text: str) -> FileError:
        return FileError(f"{self._path} line {node.start_mark.line + 1}: {text}.")

"""The base of every tool's arguments: flat scalars, checked with errors that never quote a value."""

from typing import Any, Self

from pydantic import BaseModel, ConfigDict, ValidationError

from ntm.errors import NtmError
from ntm.yaml_file import nearest


class Arguments(BaseModel):
    model_config = ConfigDict(
        frozen=True, coerce_numbers_to_str=True, hide_input_in_errors=True, allow_inf_nan=False, defer_build=True
    )

    @classmethod
    def parse(cls, given: dict[str, Any]) -> Self:
        fields = cls.model_fields
        for name in given.keys() - fields.keys():
            hint = nearest(name[:60], list(fields))
            raise NtmError("invalid_argument", f"Unknown argument {name[:60]!r}. The nearest known one is {hint}.")
        present = {
            name: value for name, value in given.items() if value is not None and (value != "" or name == "data")
        }
        try:
            return cls.model_validate(present)
        except ValidationError as error:
            problems = [
                f"{'.'.join(map(str, problem['loc']))}: {problem['msg'].removeprefix('Value error, ')}."
                for problem in error.errors()
            ]
            raise NtmError("invalid_argument", "\n".join(problems)) from None


def split_list(text: str | None) -> list[str]:
    return [item.strip() for item in (text or "").split(",") if item.strip()]

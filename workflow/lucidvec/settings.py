"""The base of all settings, and the messages for wrong ones. Each stage keeps its own models."""

from collections.abc import Iterable, Mapping
from typing import Annotated, Any, Literal, TypeVar

import yaml
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, StringConstraints, ValidationError, model_validator

from lucidvec.errors import UserError, suggest

# Names become wildcards, folder names and column labels.
NAME_PATTERN = r"^[A-Za-z0-9][A-Za-z0-9_-]*$"
Name = Annotated[str, StringConstraints(pattern=NAME_PATTERN)]
Seed = Annotated[int, Field(ge=0, lt=2**31)]


class Settings(BaseModel):
    model_config = ConfigDict(
        extra="forbid",
        frozen=True,
        allow_inf_nan=False,
        coerce_numbers_to_str=True,
        validate_by_name=True,
        serialize_by_alias=True,
        defer_build=True,
    )

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, values: Any) -> Any:
        if isinstance(values, Mapping) and cls.model_config["extra"] == "forbid":
            known = [field.alias or name for name, field in cls.model_fields.items()]
            for key in values:
                if key not in known and key not in cls.model_fields:
                    raise ValueError(f"unknown key '{key}'. {suggest(str(key), known)}")
        return values


class Sourced(Settings):
    """An entry that reads data. Writing just the source is short for `{source: ...}`."""

    source: str = Field(description="A name from `resources/sources.yaml` or `sources.declared`, or a path.")

    @model_validator(mode="before")
    @classmethod
    def _shorthand(cls, values: Any) -> Any:
        return {"source": values} if isinstance(values, str) else values


def _listed(names: Any) -> Any:
    return names if isinstance(names, list | None) else str(names).split(",")


class Layout(Settings):
    """What settles a table that would otherwise be ambiguous."""

    columns: Annotated[list[str], BeforeValidator(_listed)] | None = Field(
        None, description="The columns to read, in order, by header or number."
    )
    header: bool | None = Field(None, description="Whether the first row below any title is a header.")
    sheet: str | None = Field(None, description="The sheet of a workbook that has several.")
    decimal: Literal[".", ","] | None = Field(None, description="The decimal mark, where `1,234` is unclear.")


Model = TypeVar("Model", bound=BaseModel)


def validate(model: type[Model], values: Any, where: str) -> Model:
    """Build settings, or raise one message that names each wrong key."""
    try:
        return model.model_validate(values)
    except ValidationError as error:
        raise UserError(f"{where}: " + "\n  ".join(_describe(e) for e in error.errors())) from None


def _describe(error: Mapping[str, Any]) -> str:
    parts = [str(part) for part in error["loc"] if "[" not in str(part)]
    if parts[1:2] in (["models"], ["declared"]):
        del parts[3:4]  # pydantic puts the entry's kind in the path, where the config has none
    key = ".".join(parts)
    if error["type"] == "value_error":
        problem = str(error["ctx"]["error"])
    elif error["type"] == "union_tag_invalid":
        tag, tags = error["ctx"]["tag"], error["ctx"]["expected_tags"].replace("'", "").split(", ")
        problem = f"'{tag}' is no {error['ctx']['discriminator']}; give that key. {suggest(tag, tags)}"
    elif error["type"] == "union_tag_not_found":
        problem = f"the key {error['ctx']['discriminator']} is required. Add it."
    elif error["type"] == "missing":
        problem = "this key is required. Add it."
    elif error["type"] == "string_pattern_mismatch" and error["ctx"]["pattern"] == NAME_PATTERN:
        problem = "a name holds only letters, digits, '-' and '_'. Rename it."
    else:
        problem = f"{error['msg'].replace('Input should', 'it should')}, not {error['input']!r}."
    return f"{key}: {problem}" if key else problem


def parse_assignments(assignments: Iterable[str]) -> dict[str, Any]:
    """The values of `--set KEY=VALUE` flags. Lists are written `[a, b]`; pydantic converts the rest."""
    values: dict[str, Any] = {}
    for assignment in assignments:
        key, equals, text = assignment.partition("=")
        if not equals:
            raise UserError(f"--set {assignment}: write it as KEY=VALUE.")
        try:
            values[key] = yaml.safe_load(text) if text.startswith("[") or text == "null" else text
        except yaml.YAMLError:
            raise UserError(f"--set {assignment}: write a list as [a, b].") from None
    return values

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
    """Frozen settings that refuse an unknown key with a suggestion."""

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
        """Refuse an unknown key before pydantic does, to suggest the nearest known one."""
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
        """Take a string for the source alone."""
        return {"source": values} if isinstance(values, str) else values


def _listed(names: Any) -> Any:
    """Take `a,b` for the list of `a` and `b`."""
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
        problems = "\n  ".join(_describe(detail) for detail in error.errors())
        raise UserError(f"{where}: {problems}") from None


def _describe(error: Mapping[str, Any]) -> str:
    """One of pydantic's errors, as the config's key and what is wrong with it."""
    key = _config_key(error["loc"])
    problem = _problem(error)
    return f"{key}: {problem}" if key else problem


def _config_key(location: Iterable[str | int]) -> str:
    """The dotted key for pydantic's path to a value, less the steps that only pydantic has."""
    parts = [str(part) for part in location if "[" not in str(part)]  # such as `[key]`, or a validator's name
    if parts[1:2] in (["models"], ["declared"]):
        del parts[3:4]  # after an entry's name comes its kind
    return ".".join(parts)


def _problem(error: Mapping[str, Any]) -> str:
    """What is wrong with a value, and how to fix it."""
    context = error.get("ctx", {})
    match error["type"]:
        case "value_error":
            return str(context["error"])
        case "union_tag_invalid":
            tag = context["tag"]
            known_tags = context["expected_tags"].replace("'", "").split(", ")
            return f"'{tag}' is no {context['discriminator']}; give that key. {suggest(tag, known_tags)}"
        case "union_tag_not_found":
            return f"the key {context['discriminator']} is required. Add it."
        case "missing":
            return "this key is required. Add it."
        case "string_pattern_mismatch" if context["pattern"] == NAME_PATTERN:
            return "a name holds only letters, digits, '-' and '_'. Rename it."
        case _:
            expectation = error["msg"].replace("Input should", "it should")
            return f"{expectation}, not {error['input']!r}."


def parse_assignments(assignments: Iterable[str]) -> dict[str, Any]:
    """The values of `--set KEY=VALUE` flags. Lists are written `[a, b]`; pydantic converts the rest.

    >>> parse_assignments(["dims=64", "columns=[note, ward]", "sheet=null"])
    {'dims': '64', 'columns': ['note', 'ward'], 'sheet': None}
    """
    values: dict[str, Any] = {}
    for assignment in assignments:
        key, equals, text = assignment.partition("=")
        if not equals:
            raise UserError(f"--set {assignment}: write it as KEY=VALUE.")
        is_yaml = text.startswith("[") or text == "null"
        try:
            values[key] = yaml.safe_load(text) if is_yaml else text
        except yaml.YAMLError:
            raise UserError(f"--set {assignment}: write a list as [a, b].") from None
    return values

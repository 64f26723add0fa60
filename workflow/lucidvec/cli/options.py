"""Arguments that several commands take."""

from pathlib import Path
from typing import Annotated, Any, TypeVar

import typer

from lucidvec import threads
from lucidvec.errors import UserError, suggest
from lucidvec.settings import Settings, parse_assignments, validate

Vectors = Annotated[Path, typer.Argument(help="A stored embedding, or a word2vec, GloVe or fastText .vec file.")]
Out = Annotated[Path, typer.Option(help="x.bin and x.txt are word2vec formats; any other name is a stored embedding.")]
Set = Annotated[list[str] | None, typer.Option("--set", metavar="KEY=VALUE", help="A setting, as in the config.")]
Threads = Annotated[int | None, typer.Option("--threads", min=1, help="By default, all cores.")]
Model = TypeVar("Model", bound=Settings)


def use_threads(asked: int | None) -> int:
    count = asked or threads.available()
    threads.limit(count)
    return count


class Assignments:
    """The `--set` flags, shared out among the settings models that a command uses."""

    def __init__(self, flags: list[str] | None, *models: type[Settings]) -> None:
        self._values = parse_assignments(flags or [])
        known = [key for model in models for key in _keys(model)]
        for key in (key for key in self._values if key not in known):
            raise UserError(f"--set: unknown key '{key}'. {suggest(key, dict.fromkeys(known))}")

    def __call__(self, model: type[Model], **defaults: Any) -> Model:
        return validate(model, defaults | {k: v for k, v in self._values.items() if k in _keys(model)}, "--set")


def _keys(model: type[Settings]) -> list[str]:
    return [field.alias or name for name, field in model.model_fields.items()]

"""The whole config: its sections, how overrides lie over the defaults, and validation."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any

import yaml
from pydantic import BeforeValidator, Field

from lucidvec.categories.settings import CategoriesSection
from lucidvec.corpus.settings import CorpusSection
from lucidvec.dense.settings import DenseSection
from lucidvec.errors import UserError
from lucidvec.evaluation.settings import ClassificationSection, InterpretabilitySection, SimilaritySection
from lucidvec.io.home import HOME
from lucidvec.phenotypes.settings import PhenotypesSection
from lucidvec.report.settings import ReportSection
from lucidvec.settings import Name, Seed, Settings, validate
from lucidvec.sources.settings import SourcesSection
from lucidvec.sparse.settings import SparseSection

DEFAULTS = HOME / "config.yaml"
NAMED_LISTS = {"corpora", "models", "methods", "sets", "datasets", "ontologies", "transformers"}
REPLACED_WHOLE = {"grid", "encyclopedia"}


class Config(Settings):
    seed: Annotated[list[Seed], BeforeValidator(lambda seed: seed if isinstance(seed, list) else [seed])] = Field(
        [1], min_length=1, description="A seed, or a list of them. The first also shuffles the corpus."
    )
    experiment: Name | None = Field(None, description="Puts this run's results in `results/experiments/NAME`.")
    deterministic: bool = Field(False, description="One thread per job and no GPU, for byte-identical tables.")
    sources: SourcesSection = SourcesSection()
    corpus: CorpusSection = CorpusSection()
    dense: DenseSection = DenseSection()
    sparse: SparseSection = SparseSection()
    categories: CategoriesSection = CategoriesSection()
    interpretability: InterpretabilitySection = InterpretabilitySection()
    similarity: SimilaritySection = SimilaritySection()
    classification: ClassificationSection = ClassificationSection()
    phenotypes: PhenotypesSection = PhenotypesSection()
    report: ReportSection = ReportSection()


SECTIONS = {name for name, field in Config.model_fields.items() if isinstance(field.default, Settings)}
HEADINGS = SECTIONS | NAMED_LISTS | {"declared", "selection", "babelfy"}


class _Loader(yaml.SafeLoader):
    """Dates stay text, and a repeated key is an error, not a silent loss."""

    def construct_mapping(self, node: Any, deep: bool = False) -> Any:
        keys = [key.value for key, _ in node.value]
        for at, (key, _) in enumerate(node.value):
            if key.value in keys[:at]:
                raise yaml.MarkedYAMLError(problem=f"'{key.value}' is given twice", problem_mark=key.start_mark)
        return super().construct_mapping(node, deep)


_Loader.add_constructor("tag:yaml.org,2002:timestamp", lambda _, node: node.value)


def read_yaml(path: Path) -> dict[str, Any]:
    try:
        values = yaml.load(path.read_bytes(), _Loader) or {}
    except yaml.YAMLError as error:
        line = f", line {mark.line + 1}" if (mark := getattr(error, "problem_mark", None)) else ""
        raise UserError(f"{path}{line}: {getattr(error, 'problem', error)}. Mend the YAML.") from None
    if not isinstance(values, dict):
        raise UserError(f"{path} must hold `key: value` lines. `lucidvec init` writes an example.")
    return values


def overlay(base: Mapping[str, Any], override: Mapping[str, Any]) -> dict[str, Any]:
    """A named list holds just the entries that the override names, each inheriting from its namesake."""
    merged = dict(base)
    for key, value in override.items():
        inherited = base.get(key)
        if value is None and key in HEADINGS:
            continue  # there are only comments under it
        if not isinstance(value, Mapping) or key in REPLACED_WHOLE:
            merged[key] = value
        elif key in NAMED_LISTS:
            merged[key] = {
                name: _entry(inherited.get(name) if isinstance(inherited, dict) else None, entry)
                for name, entry in value.items()
            }
        elif key == "declared":
            merged[key] = (inherited or {}) | {
                name: _entry((inherited or {}).get(name), entry) for name, entry in value.items()
            }
        else:
            merged[key] = overlay(inherited if isinstance(inherited, dict) else {}, value)
    return merged


def _entry(inherited: Any, entry: Any) -> Any:
    if not isinstance(entry, Mapping | None):
        return entry
    entry, inherited = entry or {}, {"source": inherited} if isinstance(inherited, str) else dict(inherited or {})
    # An entry of another kind, or of other data, is a new one under an old name.
    if any(key in entry and entry[key] != inherited.get(key) for key in ("method", "kind", "source")):
        return dict(entry)
    if "grid" in inherited:  # a value that the override fixes is no longer varied
        inherited["grid"] = {key: values for key, values in inherited["grid"].items() if key not in entry}
    return inherited | dict(entry)


def load_config(files: Sequence[Path], assignments: Mapping[str, Any]) -> Config:
    """The defaults, then a `config.yaml` in the working folder, then each of `files`, then `--config`."""
    own = [path for path in [Path("config.yaml")] if path.exists() and path.resolve() != DEFAULTS]
    catalogue = {"sources": {"declared": read_yaml(HOME / "resources/sources.yaml")}}
    values = overlay(catalogue, read_yaml(DEFAULTS))
    for override in (*map(read_yaml, [*own, *files]), assignments):
        values = overlay(values, override)
    for section in SECTIONS:
        if str(values.get(section)).lower() == "false":
            del values[section]
    if isinstance(values.get("dense"), dict) and isinstance(models := values["dense"].get("models"), dict):
        values["dense"]["models"] = {name: _with_method(name, model) for name, model in models.items()}
    where = ", ".join([*map(str, [*own, *files]), *(["--config"] if assignments else [])])
    return validate(Config, values, where or "config.yaml")


def _with_method(name: str, model: Any) -> Any:
    """A dense model's method may be left to its keys or its name."""
    model = {"source": model} if isinstance(model, str) else model
    if not isinstance(model, dict):
        return model
    return {"method": "retrofit" if "base" in model else "pretrained" if "source" in model else name} | model

"""The `categories` section."""

from typing import Literal

from pydantic import Field

from lucidvec.settings import Layout, Name, Settings, Sourced

Format = Literal["auto", "table", "mesh", "umls", "ncit", "medmentions"]


class CategoryReading(Layout):
    """How a source of categories is read, and which of them are kept."""

    format: Format = Field("auto", description="What the source is; by default told from its content.")
    min_words: int = Field(6, ge=1, description="Smallest category kept, after cutting to the vocabulary.")
    max_words: int = Field(249, ge=1, description="Largest category kept.")
    mesh_depth: int = Field(1, ge=1, description="Level of the MeSH tree; 1 is `C04`, Neoplasms.")


class CategorySet(Sourced, CategoryReading):
    """A source of categories, with the settings for reading it."""


class CategoriesSection(Settings):
    """The category sets that interpretability is measured on."""

    sets: dict[Name, CategorySet] = Field({}, description="The category sets, by name.")

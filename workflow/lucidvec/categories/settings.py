"""The `categories` section."""

from typing import Literal

from pydantic import Field

from lucidvec.settings import Layout, Name, Settings, Sourced

Format = Literal["auto", "table", "mesh", "umls", "ncit", "medmentions"]


class CategoryReading(Layout):
    format: Format = Field("auto", description="What the source is; by default told from its content.")
    min_words: int = Field(6, ge=1, description="Smallest category kept, after cutting to the vocabulary.")
    max_words: int = Field(249, ge=1, description="Largest category kept.")
    mesh_depth: int = Field(1, ge=1, description="Level of the MeSH tree; 1 is `C04`, Neoplasms.")


class CategorySet(Sourced, CategoryReading):
    pass


class CategoriesSection(Settings):
    sets: dict[Name, CategorySet] = Field({}, description="The category sets, by name.")

"""The `phenotypes.encyclopedia` and `phenotypes.babelfy` sections."""

from pydantic import Field

from lucidvec.corpus.settings import TextSource
from lucidvec.settings import Settings


class Encyclopedia(Settings):
    """Where the encyclopedia's passages and pages come from."""

    sources: list[TextSource] = Field(min_length=1, description="Wikipedia's dumps, or any text that a corpus takes.")
    mesh: str | None = Field(None, description="MeSH. The MEDLINE abstracts on each descriptor then form a page.")


class Babelfy(Settings):
    """How the Babelfy linker reaches its two services."""

    babelfy_url: str = Field("https://babelfy.io/v1", description="Base address of Babelfy.")
    babelnet_url: str = Field("https://babelnet.io/v9", description="Base address of BabelNet.")
    neighbours: int = Field(10, ge=0, description="Neighbours looked up per concept; each costs a request.")

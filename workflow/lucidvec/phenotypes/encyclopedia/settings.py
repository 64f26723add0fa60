"""The `phenotypes.encyclopedia` and `phenotypes.babelfy` sections."""

from pydantic import Field

from lucidvec.settings import Settings


class Encyclopedia(Settings):
    """Where the encyclopedia's pages come from."""

    sources: list[str] = Field(min_length=1, description="Wikipedia export XML or Cirrus dumps; with `mesh`, MEDLINE.")
    mesh: str | None = Field(None, description="MeSH descriptors. A page is then the abstracts indexed with one.")


class Babelfy(Settings):
    """How the Babelfy linker reaches its two services."""

    babelfy_url: str = Field("https://babelfy.io/v1", description="Base address of Babelfy.")
    babelnet_url: str = Field("https://babelnet.io/v9", description="Base address of BabelNet.")
    neighbours: int = Field(10, ge=0, description="Neighbours looked up per concept; each costs a request.")

"""The `sources` section, and the kinds of entry in `resources/sources.yaml`."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from lucidvec.io.settings import Network
from lucidvec.settings import Name, Settings


class Described(Settings):
    """What the run's record says about any source."""

    version: str = Field("", description="The release, for the record.")
    licence: str = Field("", description="Its terms, shown in the report.")
    credit: str = Field("", description="Who made it.")


class Checked(Described):
    """A source whose content can be pinned by a checksum."""

    sha256: str | None = Field(None, description="Checksum that the file must have.")
    md5: str | None = Field(None, description="The same, where a provider gives only MD5.")


class Url(Checked):
    """One file at an address."""

    kind: Literal["url"] = "url"
    url: str = Field(description="Address of one file.")


class Wheel(Checked):
    """A Python wheel that holds data."""

    kind: Literal["wheel"] = "wheel"
    package: str = Field(pattern=r"^\w[\w.-]*$", description="A Python package, fetched by pip at `version`.")


class Member(Checked):
    """Files inside another source, which is a zip or wheel."""

    kind: Literal["member"] = "member"
    archive: str = Field(description="The source that is a zip or wheel.")
    member: str = Field(description="Pattern of the paths to take from it.")


class Hpo(Checked):
    """A release of the Human Phenotype Ontology."""

    kind: Literal["hpo"] = "hpo"
    version: str = Field("latest", description="A release date such as `'2026-06-23'`, or `latest`.")
    url: str = Field("http://purl.obolibrary.org/obo", description="Base address.")


class Ncit(Checked):
    """A release of the NCI Thesaurus, as its flat file."""

    kind: Literal["ncit"] = "ncit"
    version: str = Field("latest", description="A release such as `26.09d`, or `latest`.")
    url: str = Field("https://evs.nci.nih.gov/ftp1/NCI_Thesaurus", description="Base address.")


class Umls(Checked):
    """A release of the UMLS Metathesaurus."""

    kind: Literal["umls"] = "umls"
    version: str = Field("latest", description="A release such as `2026AA`, or `latest`. The key is `UMLS_API_KEY`.")
    url: str = Field("https://uts-ws.nlm.nih.gov", description="Base address.")


class Collection(Described):
    """Many files that are listed once, then fetched by `shards` jobs. The listing pins what a rerun gets."""

    shards: int = Field(16, ge=1, description="Jobs that download it, and that read it.")

    @property
    def shard_count(self) -> int:
        """The shards that it is fetched in, which are no more than the files or articles asked for."""
        items_wanted = getattr(self, "files", None) or getattr(self, "sample", None)
        return min(self.shards, items_wanted or self.shards)


class Pmc(Collection):
    """Articles of the PMC Open Access Subset."""

    kind: Literal["pmc"] = "pmc"
    sample: int | None = Field(None, ge=1, description="Articles to draw at random; by default all.")
    seed: int = Field(1, ge=0, description="Of the sample.")
    ids: str | None = Field(None, description="A file of PMCIDs to choose from, in place of the inventory.")
    query: str | None = Field(None, description="A PMC search to choose from. A key may be given in `NCBI_API_KEY`.")
    licences: list[str] | None = Field(None, description="Licence codes to keep, such as `CC BY`; by default all.")
    url: str = Field("https://pmc-oa-opendata.s3.amazonaws.com", description="Base address of the bucket.")
    search_url: str = Field("https://eutils.ncbi.nlm.nih.gov/entrez/eutils", description="Base address of E-utilities.")

    @model_validator(mode="after")
    def _one_selection(self) -> Self:
        """Refuse two ways of choosing articles at once."""
        if self.ids and self.query:
            raise ValueError("give `ids` or `query`, not both.")
        return self


class Pubmed(Collection):
    """Files of the PubMed baseline."""

    kind: Literal["pubmed"] = "pubmed"
    files: int | None = Field(None, ge=1, description="Files to take, from the newest; by default all.")
    url: str = Field("https://ftp.ncbi.nlm.nih.gov/pubmed/baseline", description="Base address.")


class Wikipedia(Collection):
    """The parts of a Wikipedia dump."""

    kind: Literal["wikipedia"] = "wikipedia"
    version: str = Field("latest", description="The dump's date as its folder spells it, or the `latest` complete one.")
    dump: Literal["cirrus", "export"] = Field("cirrus", description="Plain text, or slower XML with anchor texts.")
    wiki: str = Field("enwiki", description="Which Wikipedia.")
    files: int | None = Field(None, ge=1, description="Parts to take; by default all.")
    url: str = Field("https://dumps.wikimedia.org", description="Base address.")


Single = Url | Wheel | Hpo | Ncit | Umls
Source = Annotated[Single | Member | Pmc | Pubmed | Wikipedia, Field(discriminator="kind")]


class SourcesSection(Network):
    """How to fetch, and the user's own sources."""

    declared: dict[Name, Source] = Field({}, description="More sources, or changes to those of the same name.")

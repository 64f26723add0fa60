"""How to fetch: the keys of the `sources` section that every request obeys."""

import os

from pydantic import Field

from lucidvec.settings import Settings

NETWORK_VARIABLE = "LUCIDVEC_NETWORK"


class Network(Settings):
    """How to fetch, which never changes what is fetched. So it reaches jobs by the environment, not as a parameter."""

    mirror: str | None = Field(None, description="A folder searched before the network.")
    contact: str | None = Field(None, description="Your e-mail address, which NCBI and Wikimedia ask for.")
    attempts: int = Field(6, ge=1, description="Tries of a request.")
    backoff: float = Field(2, ge=0, description="Seconds before the second try; each further wait doubles.")
    connections: int = Field(8, ge=1, description="Concurrent requests of a job that fetches PMC articles.")

    @staticmethod
    def current() -> "Network":
        return Network.model_validate_json(os.environ.get(NETWORK_VARIABLE, "{}"))

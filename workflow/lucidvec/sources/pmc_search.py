"""All the results of a PMC search, though E-utilities gives at most 10,000 at a time."""

import json
import os
from datetime import date, timedelta

from lucidvec.errors import UserError
from lucidvec.io.http import Client

KEY_VARIABLE = "NCBI_API_KEY"
CAP = 9_999
FIRST_DAY = date(1990, 1, 1)


def search(query: str, url: str) -> set[int]:
    """Halve the range of dates on which articles entered PMC until each part is under the cap."""
    key = os.environ.get(KEY_VARIABLE)
    client = Client(per_second=10 if key else 3)
    fixed = {"db": "pmc", "retmode": "json", "retmax": str(CAP), "tool": "lucidvec"}
    fixed |= {name: value for name, value in (("api_key", key), ("email", client.network.contact)) if value}

    def parse(reply: bytes) -> tuple[int, list[str]]:
        result = json.loads(reply)["esearchresult"]
        if len(result["idlist"]) < min(int(result["count"]), CAP):
            raise ValueError
        return int(result["count"]), result["idlist"]

    def ask(term: str) -> tuple[int, list[str]]:
        return client.get(f"{url}/esearch.fcgi", parse, fixed | {"term": term})

    def between(first: date, last: date) -> list[str]:
        count, ids = ask(f"({query}) AND {first:%Y/%m/%d}:{last:%Y/%m/%d}[pmcrdat]")
        if count <= CAP:
            return ids
        if first == last:
            raise UserError(
                f"the query finds {count:,} articles added on {first}, past PMC's cap of {CAP:,}. Narrow it."
            )
        middle = first + (last - first) // 2
        return between(first, middle) + between(middle + timedelta(1), last)

    count, ids = ask(query)
    found = set(map(int, ids if count <= CAP else between(FIRST_DAY, date.today() + timedelta(1))))
    if len(found) < count:
        raise UserError(f"the query has {count:,} results but only {len(found):,} could be listed. Run again.")
    return found

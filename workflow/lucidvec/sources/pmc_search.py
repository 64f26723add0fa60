"""All the results of a PMC search, though E-utilities gives at most 10,000 at a time."""

import json
import os
from collections.abc import Callable
from datetime import date, timedelta
from typing import NamedTuple

from lucidvec.errors import UserError
from lucidvec.io.http import Client

KEY_VARIABLE = "NCBI_API_KEY"
CAP = 9_999  # results of one request
FIRST_DAY = date(1990, 1, 1)  # before any article entered PMC
ONE_DAY = timedelta(days=1)
# NCBI's limits on requests a second.
RATE_WITH_KEY = 10
RATE_WITHOUT_KEY = 3


class _Results(NamedTuple):
    """The number of articles that match a query, and the ids of up to `CAP` of them."""

    total: int
    ids: list[str]


def search(query: str, url: str) -> set[int]:
    """The numbers of the PMCIDs of all articles that match a query."""
    key = os.environ.get(KEY_VARIABLE)
    client = Client(per_second=RATE_WITH_KEY if key else RATE_WITHOUT_KEY)
    parameters = {"db": "pmc", "retmode": "json", "retmax": str(CAP), "tool": "lucidvec"}
    if key:
        parameters["api_key"] = key
    if client.network.contact:
        parameters["email"] = client.network.contact

    def ask(term: str) -> _Results:
        return client.get(f"{url}/esearch.fcgi", _parse_results, parameters | {"term": term})

    total, ids = ask(query)
    if total > CAP:
        ids = _added_between(ask, query, FIRST_DAY, date.today() + ONE_DAY)
    found = set(map(int, ids))
    if len(found) < total:
        raise UserError(f"the query has {total:,} results but only {len(found):,} could be listed. Run again.")
    return found


def _added_between(ask: Callable[[str], _Results], query: str, first: date, last: date) -> list[str]:
    """The ids of the matches that entered PMC on these days, which are halved until each part is under the cap."""
    total, ids = ask(f"({query}) AND {first:%Y/%m/%d}:{last:%Y/%m/%d}[pmcrdat]")
    if total <= CAP:
        return ids
    if first == last:
        raise UserError(f"the query finds {total:,} articles added on {first}, past PMC's cap of {CAP:,}. Narrow it.")
    middle = first + (last - first) // 2
    return _added_between(ask, query, first, middle) + _added_between(ask, query, middle + ONE_DAY, last)


def _parse_results(reply: bytes) -> _Results:
    """Read ESearch's reply. One that lists fewer ids than it should raises a ValueError."""
    result = json.loads(reply)["esearchresult"]
    total = int(result["count"])
    if len(result["idlist"]) < min(total, CAP):
        raise ValueError("the list of ids is incomplete")
    return _Results(total, result["idlist"])

"""Requests that retry and keep to rate limits, and downloads that resume and are checked.

Messages give an address without its parameters, because those can hold a key.
"""

import json
import shutil
from collections.abc import Callable, Mapping
from fnmatch import fnmatch
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import requests
import tenacity
from requests_ratelimiter import LimiterSession
from urllib3.exceptions import InvalidHeader
from urllib3.util import Retry

from lucidvec.compute.progress import say, track
from lucidvec.errors import UserError
from lucidvec.io.files import checksum, fingerprint
from lucidvec.io.settings import Network
from lucidvec.version import VERSION

Result = TypeVar("Result")
Parameters = Mapping[str, str] | None
Digests = Mapping[str, str | None]  # by algorithm
TIMEOUT = (30, 120)
CHUNK_BYTES = 2**16
_MAGIC = {".gz": b"\x1f\x8b", ".zip": b"PK", ".bz2": b"BZh"}


class NotFoundError(UserError):
    pass


class TransientError(Exception):
    """Worth another try, after at least `wait` seconds."""

    def __init__(self, cause: str, wait: float = 0) -> None:
        super().__init__(cause)
        self.wait = wait


class Client:
    def __init__(self, per_second: int | None = None) -> None:
        self.network = Network.current()
        self._session = LimiterSession(per_second=per_second) if per_second else requests.Session()
        self._session.headers["User-Agent"] = f"lucidvec/{VERSION} ({self.network.contact or 'no contact given'})"

    def get(
        self, url: str, parse: Callable[[bytes], Result], parameters: Parameters = None, accept: tuple[int, ...] = ()
    ) -> Result:
        """`parse` raises ValueError or KeyError for a reply that is not what was asked for, whatever its status."""

        def attempt() -> Result:
            body = self._open(url, parameters, {}, accept).content
            try:
                return parse(body)
            except (ValueError, KeyError, TypeError, SyntaxError):
                raise TransientError("the reply is an error page, or damaged") from None

        return self._retrying(url, attempt)

    def json(self, url: str, parameters: Parameters = None, accept: tuple[int, ...] = ()) -> Any:
        return self.get(url, json.loads, parameters, accept)

    def download(self, url: str, target: Path, partials: Path, digests: Digests, parameters: Parameters = None) -> None:
        """Unfinished bytes wait in `partials`, which must outlive the job."""
        if self.from_mirror(target.name, target.parent, digests):
            return
        partials.mkdir(parents=True, exist_ok=True)
        partial = partials / f"{fingerprint([url, target.name])}-{target.name}"

        def attempt() -> None:
            self._continue(url, parameters, partial)
            if fault := _fault(partial, digests):
                partial.unlink()
                raise TransientError(fault)

        self._retrying(url, attempt)
        shutil.move(partial, target)
        _validator_of(partial).unlink(missing_ok=True)

    def from_mirror(self, pattern: str, folder: Path, digests: Digests) -> bool:
        """Copy the mirror's file of this name. One with another checksum is refused, not passed over."""
        files = _mirrored(self.network.mirror) if self.network.mirror else []
        faults = {file: _fault(file, digests) for file in files if fnmatch(file.name.lower(), pattern.lower())}
        for file in (file for file, fault in faults.items() if not fault):
            say(f"{file.name}: from the mirror")
            shutil.copyfile(file, folder / file.name)
            return True
        for file, fault in faults.items():
            raise UserError(f"{file} in sources.mirror: {fault}. Replace or remove it.")
        return False

    def _continue(self, url: str, parameters: Parameters, partial: Path) -> None:
        validator, have = _validator_of(partial), partial.stat().st_size if partial.exists() else 0
        headers = {"Accept-Encoding": "identity"} | ({"Range": f"bytes={have}-"} if have else {})
        if have and validator.exists() and validator.read_text():
            headers["If-Range"] = validator.read_text()  # a file that has changed is then sent whole
        with self._open(url, parameters, headers, accept=(416,)) as response:
            if response.status_code == 416:
                partial.unlink(missing_ok=True)
                raise TransientError("it could not be resumed")
            validator.write_text(response.headers.get("ETag", response.headers.get("Last-Modified", "")))
            chunks = -(-int(response.headers.get("Content-Length", 0)) // CHUNK_BYTES)
            with partial.open("ab" if response.status_code == 206 else "wb") as stream:
                stream.writelines(
                    track(response.iter_content(CHUNK_BYTES), f"{url.rpartition('/')[2]}, 64 kB blocks", chunks)
                )

    def _open(
        self, url: str, parameters: Parameters, headers: dict[str, str], accept: tuple[int, ...]
    ) -> requests.Response:
        response = self._session.get(url, params=parameters, headers=headers, stream=True, timeout=TIMEOUT)
        status = response.status_code
        if response.ok or status in accept:
            return response
        response.close()
        if status in (408, 429) or status >= 500:
            try:
                wait = Retry().parse_retry_after(response.headers.get("Retry-After", "0"))
            except InvalidHeader:
                wait = 0
            raise TransientError(f"status {status}", wait)
        kind = NotFoundError if status in (404, 410) else UserError
        raise kind(f"{url} answered with status {status}. Check the source's address, version and key.")

    def _retrying(self, url: str, attempt: Callable[[], Result]) -> Result:
        def cause(state: tenacity.RetryCallState) -> TransientError:
            error = state.outcome.exception() if state.outcome else None
            return error if isinstance(error, TransientError) else TransientError(type(error).__name__)

        def give_up(state: tenacity.RetryCallState) -> None:
            raise UserError(
                f"could not get {url} in {state.attempt_number} tries: {cause(state)}. "
                "Run again later, or put the file in the folder that sources.mirror names."
            ) from None

        backoff = tenacity.wait_exponential(self.network.backoff, max=300)
        return tenacity.Retrying(
            retry=tenacity.retry_if_exception_type((TransientError, requests.RequestException)),
            stop=tenacity.stop_after_attempt(self.network.attempts),
            wait=lambda state: max(backoff(state), cause(state).wait),
            before_sleep=lambda state: say(f"{url}: {cause(state)}; trying again"),
            retry_error_callback=give_up,
        )(attempt)


def _validator_of(partial: Path) -> Path:
    return partial.with_name(f"{partial.name}.etag")


@cache
def _mirrored(mirror: str) -> list[Path]:
    return sorted(file for file in Path(mirror).rglob("*") if file.is_file())


def _fault(file: Path, digests: Digests) -> str | None:
    with file.open("rb") as stream:
        start = stream.read(512)
    is_page = start.lstrip().lower().startswith((b"<!doctype html", b"<html"))
    if is_page or not start.startswith(_MAGIC.get(file.suffix, b"")):
        return "it is an error page, not the file"
    return checksum_fault(file, digests) if start else "it is empty"


def checksum_fault(path: Path, digests: Digests) -> str | None:
    for algorithm, expected in digests.items():
        if expected and (found := checksum(path, algorithm)) != expected.lower():
            return f"its {algorithm} checksum is {found}, not {expected}"
    return None

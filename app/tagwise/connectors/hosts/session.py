"""HTTP to one host. The token goes to that origin alone, and no message repeats a header or a body."""

from collections.abc import Callable
from importlib.metadata import version
from typing import Any

import httpx
import orjson

from tagwise.connectors.retrying import Transient, is_transient, retrying
from tagwise.connectors.secret import Secret
from tagwise.errors import Invalid, TagwiseError

TIMEOUT = httpx.Timeout(60, connect=10)
MOST_REDIRECTS = 5


class HostError(TagwiseError):
    """The host cannot be used as it is."""


class Refused(HostError):
    """The host answered one request with a 4xx, and so did nothing."""

    def __init__(self, message: str, response: httpx.Response) -> None:
        super().__init__(message)
        self.status, self.body = response.status_code, response.content


class Unauthorized(Refused):
    """The host does not accept the token."""


def check_address(url: str, field: str) -> str:
    try:
        address = httpx.URL(url)
    except httpx.InvalidURL:
        address = httpx.URL()
    if address.scheme not in ("http", "https") or not address.host:
        raise Invalid("must be an address such as https://links.example", field)
    if address.userinfo or address.query or address.fragment:
        raise Invalid("must hold no user name, password, '?' or '#'", field)
    return str(address).rstrip("/")


class Session:
    def __init__(self, url: str, token: Secret, authorize: Callable[[str], str]) -> None:
        """`authorize` turns the token into an Authorization header. It is called again when the host refuses one."""
        self.url = check_address(url, "URL")
        self._token, self._authorize = token, authorize
        self._authorization: str | None = None
        headers = {"Accept": "application/json", "User-Agent": f"Tagwise/{version('tagwise')}"}
        self._http = httpx.Client(base_url=self.url, headers=headers, timeout=TIMEOUT)

    def close(self) -> None:
        self._http.close()

    def get(self, path: str, **query: str | int) -> Any:
        return retrying(lambda: self.send("GET", path, params=query))

    def find(self, path: str, **query: str | int) -> Any:
        """As `get`, with None for a 404."""
        try:
            return self.get(path, **query)
        except Refused as refusal:
            if refusal.status != 404:
                raise
            return None

    def send(self, method: str, path: str, **options: Any) -> Any:
        """Nothing is sent again after a pause, since a write made from an older read could drop a person's tag."""
        if self._authorization is not None:
            try:
                return self.exchange(method, path, headers={"Authorization": self._authorization}, **options)
            except Unauthorized as refusal:
                self._authorization = None
                if refusal.status == 403:
                    raise
                if method != "GET":
                    raise Transient(f"{self.url} no longer accepts the token for {method} {path}.") from None
        authorization = self._authorize(self._token.read())
        answer = self.exchange(method, path, headers={"Authorization": authorization}, **options)
        self._authorization = authorization
        return answer

    def exchange(self, method: str, path: str, **options: Any) -> Any:
        """One request, with no credentials but those in `options`."""
        asked = f"{method} {self.url}/{path}"
        try:
            response = self._follow(self._http.request(method, path, **options), asked)
        except httpx.RequestError as error:
            # Only a failure to connect is described: the others may quote what was sent or received.
            reason = error if isinstance(error, httpx.ConnectError) else type(error).__name__
            raise Transient(f"{asked} got no answer ({reason}).") from None
        status = response.status_code
        outcome = f"{asked} got {status} {httpx.codes.get_reason_phrase(status)}."
        if is_transient(status):
            raise Transient(outcome, response.headers.get("retry-after"))
        if status in (401, 403):
            raise Unauthorized(f"{outcome} The token is wrong, has expired or lacks the permission.", response)
        if not response.is_success:
            raise Refused(outcome, response)
        try:
            return orjson.loads(response.content)
        except orjson.JSONDecodeError:
            raise HostError(f"{asked} did not get JSON. Is the address right, and no sign-in page before it?") from None

    def _follow(self, response: httpx.Response, asked: str) -> httpx.Response:
        for _ in range(MOST_REDIRECTS):
            if (onward := response.next_request) is None:
                return response
            if (origin := _origin(onward.url)) != _origin(self._http.base_url):
                raise HostError(f"{asked} redirects to {origin}. The token goes only to the address that you give.")
            # A 301 or 302 turns a write into a read, which would look like success.
            if onward.method != response.request.method:
                break
            response = self._http.send(onward)
        raise HostError(f"{asked} is redirected. Give the address at which the host itself answers.")


def _origin(url: httpx.URL) -> str:
    return f"{url.scheme}://{url.netloc.decode()}"

"""Who may call: the checks on a request's Host, Origin, and token or cookie."""

import hmac
import ipaddress
import secrets
from collections.abc import Callable, Iterable
from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response

from threadgraph.errors import InputError
from threadgraph.http import logs
from threadgraph.http.problems import Refusal
from threadgraph.http.tokens import Grant, TokenFile
from threadgraph.values import ids


class Sites:
    """The sites that may call. A browser would otherwise let any page call a local server."""

    def __init__(self, *, on_loopback: bool, names: Iterable[str] = ()) -> None:
        self._on_loopback = on_loopback
        self._names = {_checked_name(name) for name in names}

    @property
    def are_only_local(self) -> bool:
        return self._on_loopback and not self._names

    def check(self, headers: Headers) -> None:
        host, origin = headers.get("host", ""), headers.get("origin")
        if not self._is_ours(_host_name(host)):
            raise Refusal(
                403,
                "host",
                "This server does not go by that Host. Start it with --allow-host NAME.",
            )
        if origin is None:
            return
        origin_host = origin.partition("://")[2]
        # A proxy may rewrite Host, and leaves Origin as the browser sent it.
        if origin_host.lower() != host.lower() and _host_name(origin_host) not in self._names:
            raise Refusal(403, "origin", "Pages from another Origin may not call this server.")

    def _is_ours(self, name: str) -> bool:
        if name in self._names or name == "localhost":
            return True
        try:
            return ipaddress.ip_address(name).is_loopback or not self._on_loopback
        except ValueError:
            # Off loopback every call needs a token, which a page that rebinds its name lacks.
            return not self._on_loopback and not self._names


class Callers:
    """Until the tokens file exists, every caller is `anonymous`. After that, none ever is."""

    def __init__(
        self, tokens: TokenFile | None, anonymous: Grant | None, *, read_only: bool = False
    ) -> None:
        self._tokens, self._anonymous, self._read_only = tokens, anonymous, read_only

    def grant_for(self, request: Request) -> Grant:
        if self._anonymous and self._tokens and self._tokens.exists():
            self._anonymous = None
        found = self._anonymous or self._by_token(request.headers.get("authorization", ""))
        return found.model_copy(update={"write": False}) if self._read_only else found

    def _by_token(self, authorization: str) -> Grant:
        scheme, _, token = authorization.strip().partition(" ")
        if scheme.lower() != "bearer" or self._tokens is None:
            raise Refusal(
                401,
                "token",
                "Send `Authorization: Bearer TOKEN`. `threadgraph create-token` makes a token.",
            )
        try:
            grant = self._tokens.grant_of(token.strip())
        except InputError as error:
            logs.service.error("%s", error)
            raise Refusal(503, "store", "The server cannot read its tokens. See its log.") from None
        if grant is None:
            raise Refusal(401, "token", "The token is unknown or revoked. Ask for a new one.")
        return grant


class Owner:
    """The one caller of `ui`: whoever has the secret in the address that it prints."""

    def __init__(self, tenant: str) -> None:
        self.secret = secrets.token_urlsafe()
        self._grant = Grant(name="local", tenant=tenant, write=True, cypher=True, code=True)

    def sign_in(self, request: Request) -> Response:
        """Trade the secret for a cookie, and take it out of the address bar."""
        response = RedirectResponse("./", 303)
        if self._is_secret(request.query_params["secret"]):
            response.set_cookie(_cookie(request), self.secret, httponly=True, samesite="strict")
        return response

    def grant_for(self, request: Request) -> Grant:
        bearer = request.headers.get("authorization", "").removeprefix("Bearer ")
        if not any(map(self._is_secret, (request.cookies.get(_cookie(request), ""), bearer))):
            raise Refusal(
                401,
                "cookie",
                "Open the whole address that `threadgraph ui` printed, with its secret.",
            )
        return self._grant

    def _is_secret(self, sent: str) -> bool:
        return hmac.compare_digest(sent.encode(errors="replace"), self.secret.encode())


def _cookie(request: Request) -> str:
    """A browser shares a host's cookies among its ports, so each port has a name of its own."""
    return f"threadgraph-{ids.digest(request.headers['host'])}"


def anonymous_grant(
    tokens: TokenFile, sites: Sites, tenant: str, *, notify: Callable[[str], None]
) -> Grant | None:
    """What a caller may do before there are tokens. A server meant for others never starts open.

    Any user of this machine can call, so the source code is not among it.
    """
    tokens.check_not_left_behind()
    is_shared = not sites.are_only_local or tokens.is_named
    if not tokens.listed().tokens:
        if is_shared:
            raise InputError(
                f"There is no token in {tokens.path}, and without one the service stays on "
                "loopback, with no --allow-host or --tokens-file. "
                "Make one with `threadgraph create-token NAME`."
            )
        if tokens.exists():
            notify(f"Every token is revoked. Make one, or delete {tokens.path} to need none.")
    return None if is_shared else Grant(name="local", tenant=tenant, write=True, cypher=True)


def _host_name(host: str) -> str:
    try:
        return "" if "@" in host else urlsplit(f"//{host}").hostname or ""
    except ValueError:
        return ""


def _checked_name(given: str) -> str:
    if "*" in given or not (name := _host_name(given.rpartition("://")[2])):
        raise InputError(f"--allow-host takes one host name, not {given[:80]!r}.")
    return name

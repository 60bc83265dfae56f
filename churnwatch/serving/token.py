"""No request goes further without the token: not even its body is read."""

import os
from dataclasses import dataclass
from secrets import compare_digest

from starlette.datastructures import Headers
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from churnwatch.errors import Refused

VARIABLE = "CHURNWATCH_API_TOKEN"


def read_token() -> str:
    token = os.environ.get(VARIABLE, "").strip()
    if not (token and token.isascii() and token.isprintable()):
        raise Refused(
            f"The API never starts without a token. Set {VARIABLE} to a long random text in ASCII, "
            "such as `openssl rand -hex 32` prints."
        )
    return token


@dataclass(frozen=True)
class RequireToken:
    app: ASGIApp
    token: str
    open_path: str | None  # the API's description, which is the same for every bank

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan" or scope["path"] == self.open_path or self._has_token(scope):
            await self.app(scope, receive, send)
        else:
            problem = {"detail": "Send the token, as Authorization: Bearer TOKEN."}
            await JSONResponse(problem, 401, {"WWW-Authenticate": "Bearer"})(scope, receive, send)

    def _has_token(self, scope: Scope) -> bool:
        scheme, _, given = Headers(scope=scope).get("authorization", "").partition(" ")
        return scheme.lower() == "bearer" and compare_digest(given.strip().encode(), self.token.encode())

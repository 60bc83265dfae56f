"""An OAuth 2 access token for the mail server."""

import os
import ssl

from churnwatch.errors import Refused
from churnwatch.settings.operation import EmailSettings

SECRET_VARIABLE, REFRESH_VARIABLE = "SMTP_CLIENT_SECRET", "SMTP_REFRESH_TOKEN"
EXCHANGE_ONLINE = "https://outlook.office365.com/.default"
TIMEOUT_SECONDS = 30


def access_token(settings: EmailSettings) -> str:
    """By a refresh token, as Google has it, or else by the client's own credentials, as Microsoft has."""
    import httpx

    secret, refresh_token = (os.environ.get(name, "").strip() for name in (SECRET_VARIABLE, REFRESH_VARIABLE))
    if not secret:
        raise Refused(f"email.token_url is set, and {SECRET_VARIABLE} is not")
    form = {"client_id": settings.client_id, "client_secret": secret}
    if refresh_token:
        form |= {"grant_type": "refresh_token", "refresh_token": refresh_token}
    else:
        form |= {"grant_type": "client_credentials", "scope": settings.scope or EXCHANGE_ONLINE}
    try:
        reply = httpx.post(
            str(settings.token_url), data=form, timeout=TIMEOUT_SECONDS, verify=ssl.create_default_context()
        )
        return str(reply.raise_for_status().json()["access_token"])
    except httpx.HTTPStatusError as error:  # its own words may echo a secret
        suspects = f"email.client_id and {SECRET_VARIABLE}" + f", and {REFRESH_VARIABLE}" * bool(
            refresh_token
        )
        raise Refused(f"email.token_url answered {error.response.status_code}; check {suspects}") from None
    except (httpx.HTTPError, httpx.InvalidURL, ValueError, LookupError, TypeError) as error:
        raise Refused(f"email.token_url gave no token ({type(error).__name__})") from None

"""Another database, whose URL is in an environment variable and must show up nowhere else."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from urllib.parse import parse_qsl, quote, unquote, unquote_plus

from tastedb.domain.errors import TasteError, UsageError

# A password may hold an unescaped @ or /, so it runs to the last @.
URL = re.compile(
    r"""(?sx) (?P<scheme>[A-Za-z][\w.-]*) (?:\+\w+)? ://
    (?: (?P<user>[^:/?]*) (?: : (?P<password>[^?]*) )? @ )?
    (?P<place>[^?]*) (?: \? (?P<parameters>.*) )?"""
)
SECRET_PARAMETER = re.compile(r"(?i)pass|pwd|secret|token|key")


class RemoteError(TasteError):
    """The other database cannot be reached, or refused a statement; a later try may work."""


class UnreachableError(RemoteError):
    """There was no connection, so nothing is known of the statement."""


@dataclass(frozen=True)
class Remote:
    variable: str
    scheme: str
    place: str
    """The host, port and database, or a file's path."""
    user: str = ""
    password: str = field(default="", repr=False)
    parameters: str = field(default="", repr=False)

    @classmethod
    def named_by(cls, variable: str) -> Remote:
        check_variable(variable)
        if not (url := os.environ.get(variable, "").strip()):
            raise UnreachableError(f"The environment variable {variable} is not set.")
        if "@" in url.partition("?")[2]:
            raise TasteError(
                f"The URL in {variable} has an @ after a ?, so its password cannot be told from "
                "its host. Write a ? in the password as %3F, and an @ in a parameter as %40."
            )
        if not (parts := URL.fullmatch(url)):
            raise TasteError(
                f"{variable} must hold a URL, such as postgresql://USER:PASSWORD@HOST/DATABASE "
                "or sqlite:///PATH."
            )
        found = parts.groupdict("")
        scheme = found["scheme"].lower().replace("postgresql", "postgres")
        user, password = unquote(found["user"]), unquote(found["password"])
        return cls(variable, scheme, found["place"], user, password, found["parameters"])

    def url(self, **defaults: object) -> str:
        """With the user and password escaped, and these parameters unless it has its own."""
        login = quote(self.user, safe="") + f":{quote(self.password, safe='')}" * bool(
            self.password
        )
        given = dict(parse_qsl(self.parameters))
        added = [f"{name}={value}" for name, value in defaults.items() if name not in given]
        parameters = "&".join(filter(None, [self.parameters, *added]))
        return (
            f"{self.scheme}://{login and f'{login}@'}{self.place}{parameters and f'?{parameters}'}"
        )

    @contextmanager
    def explained(self, lead_in: str = "", kind: type[RemoteError] = RemoteError) -> Iterator[None]:
        """Turn any driver's exception into a RemoteError that holds no secret."""
        try:
            yield
        except TasteError:
            raise
        except Exception as error:
            if "Query interrupted" in str(error):  # DuckDB's form of Ctrl-C
                raise
            failure = kind(lead_in + self._without_secrets(_cause(error)))
            try:
                raise failure from None
            finally:
                failure.__context__ = None  # Prefect may store the whole chain

    def _without_secrets(self, text: str) -> str:
        pairs = [pair.partition("=") for pair in self.parameters.split("&")]
        secrets = {self.password, *(v for name, _, v in pairs if SECRET_PARAMETER.search(name))}
        spellings = {form for s in secrets for form in (s, quote(s, safe=""), unquote_plus(s))}
        for secret in sorted(spellings - {""}, key=len, reverse=True):
            text = re.sub(rf"(?<!\w){re.escape(secret)}(?!\w)", "***", text)
        return text


def check_variable(variable: str) -> None:
    # The message must not repeat the argument, which may be the URL itself.
    if not re.fullmatch(r"[A-Za-z_]\w*", variable):
        raise UsageError(
            "Give the name of an environment variable that holds the URL, such as DATABASE_URL, "
            "without a $."
        )


def _cause(error: Exception) -> str:
    """The first line without the drivers' prefixes. Later lines may quote a row."""
    line = str(error).strip().partition("\n")[0]
    prefix = r"^(.*(ERROR|FATAL):  |.*\[libpq\] (Failed to connect: )?|[A-Z_]+: )"
    return re.sub(prefix, "", line) or type(error).__name__

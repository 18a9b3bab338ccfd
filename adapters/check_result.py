"""One result of a check by `paperbot setup` or `paperbot doctor`."""

from dataclasses import dataclass

CERTIFICATE_FIX = (
    "Install this system's certificates (ca-certificates; on macOS, Python's Install Certificates.command), "
    "or name your proxy's in SSL_CERT_FILE."
)


@dataclass(frozen=True)
class Finding:
    ok: bool
    message: str
    fix: str = ""
    # The bot runs in spite of it.
    warning: bool = False

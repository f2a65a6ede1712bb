"""The random tokens in links, cookies and completion codes, and digests of private values."""

import hashlib
import secrets

from django.utils.crypto import salted_hmac

CODE_PREFIX = "DG"
CODE_ALPHABET = "23456789ABCDEFGHJKMNPQRSTUVWXYZ"  # nothing that reads like something else
CODE_LENGTH = 10


def new_token() -> str:
    """A secret of 22 characters, for a link or a cookie."""
    return secrets.token_urlsafe(16)


def new_code() -> str:
    """A completion code."""
    return CODE_PREFIX + "".join(secrets.choice(CODE_ALPHABET) for _ in range(CODE_LENGTH))


def digest(text: str) -> str:
    """The text's SHA-256, in hexadecimal."""
    return hashlib.sha256(text.encode()).hexdigest()


def address_digest(campaign_id: int, address: str) -> str:
    """What is stored in place of a network address; blank for an unknown one.

    It is keyed with the site's secret, since anyone could hash all IPv4 addresses, and with the
    campaign, so that nobody can be followed from one campaign to another.
    """
    if not address:
        return ""
    return salted_hmac(f"address in {campaign_id}", address, algorithm="sha256").hexdigest()[:16]

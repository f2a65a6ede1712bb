"""Secrets that stand in links, cookies and completion codes."""

import hashlib
import secrets

CODE_PREFIX = "DG"
CODE_ALPHABET = "23456789ABCDEFGHJKMNPQRSTUVWXYZ"  # nothing that reads like something else
CODE_LENGTH = 10


def new_token() -> str:
    return secrets.token_urlsafe(16)


def new_code() -> str:
    return CODE_PREFIX + "".join(secrets.choice(CODE_ALPHABET) for _ in range(CODE_LENGTH))


def digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()

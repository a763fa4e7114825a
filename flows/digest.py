"""Content digests."""

import hashlib
import json


def _plain(value: object) -> str:
    if isinstance(value, bytes):
        return hashlib.sha256(value).hexdigest()
    raise TypeError(f"cannot digest {type(value).__name__}")


def digest(*parts: object) -> str:
    """A digest of JSON-like values and bytes. The order of a mapping's keys does not count."""
    text = json.dumps(parts, sort_keys=True, default=_plain)
    return hashlib.sha256(text.encode()).hexdigest()[:32]

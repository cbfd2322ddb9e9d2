"""A page sealed inside a small page that opens it with the key in the link's fragment.

The sealed data is base64 of a 12-byte nonce and the AES-256-GCM encryption of the gzipped page. Links live for
years in other people's hands, so this must stay readable.
"""

import os
import re
from io import BytesIO
from pathlib import Path

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from isal import igzip
from pybase64 import b64decode, b64encode_as_string, urlsafe_b64decode, urlsafe_b64encode

from resumo.errors import ResumoError
from resumo.export.page.assets import content_security_policy
from resumo.formats.page import ENCRYPTED_GENERATOR, SIGNATURE_BYTES

_NONCE_BYTES = 12
_WRAPPER = Path(__file__).with_name("wrapper")


def new_key() -> str:
    """Chat programs drop a `-` or `_` from the end of a link; the last of 43 characters is never one."""
    return urlsafe_b64encode(AESGCM.generate_key(256)).decode().rstrip("=")


def encrypted_page(page: Path, key: str) -> bytes:
    nonce = os.urandom(_NONCE_BYTES)
    sealed = nonce + _cipher(key).encrypt(nonce, igzip.compress(page.read_bytes(), mtime=0), None)
    frame, script, styles = (
        (_WRAPPER / name).read_text("utf-8") for name in ("frame.html", "unseal.js", "styles.css")
    )
    return frame.format(
        generator=ENCRYPTED_GENERATOR,
        policy=content_security_policy([script], [styles]),
        styles=styles,
        sealed=b64encode_as_string(sealed),
        script=script,
    ).encode()


def is_encrypted(page: bytes) -> bool:
    return ENCRYPTED_GENERATOR.encode() in page[:SIGNATURE_BYTES]


def decrypted_archive(wrapper: bytes, key: str | None) -> BytesIO:
    """The inner page, still gzipped."""
    if not key:
        raise ResumoError(
            "This share is encrypted, and the link has no key. Give the whole link, with its #key=."
        )
    found = re.search(rb'<script type="text/plain" id="sealed">([^<]*)</script>', wrapper)
    if found is None:
        raise ResumoError("This share is cut short or damaged.")
    try:
        sealed = b64decode(found[1])
        return BytesIO(_cipher(key).decrypt(sealed[:_NONCE_BYTES], sealed[_NONCE_BYTES:], None))
    except (InvalidTag, ValueError):
        raise ResumoError("The link's key does not open this share. Check that the link is whole.") from None


def _cipher(key: str) -> AESGCM:
    return AESGCM(urlsafe_b64decode(key + "="))

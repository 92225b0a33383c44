"""A throwaway certificate authority."""

from __future__ import annotations

import datetime
import ipaddress
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.x509.oid import NameOID

SERVER_NAME = "api.lab.test"

Issuer = tuple[x509.Name, ec.EllipticCurvePrivateKey]

_SIGNS_CERTIFICATES = x509.KeyUsage(
    digital_signature=True,
    key_cert_sign=True,
    crl_sign=False,
    content_commitment=False,
    key_encipherment=False,
    data_encipherment=False,
    key_agreement=False,
    encipher_only=False,
    decipher_only=False,
)


def create(folder: Path) -> None:
    """Write ca, server and admin certificates as NAME.crt, each with NAME.key."""
    names = [x509.IPAddress(ipaddress.ip_address("127.0.0.1")), x509.DNSName(SERVER_NAME)]
    authority = _issue(folder, "ca", None, [x509.BasicConstraints(ca=True, path_length=None), _SIGNS_CERTIFICATES])
    _issue(folder, "server", authority, [x509.SubjectAlternativeName(names)])
    _issue(folder, "admin", authority, [x509.BasicConstraints(ca=False, path_length=None)], "system:masters")


def _issue(
    folder: Path, name: str, authority: Issuer | None, extensions: list[x509.ExtensionType], group: str = "lab"
) -> Issuer:
    key = ec.generate_private_key(ec.SECP256R1())
    subject = x509.Name(
        [x509.NameAttribute(NameOID.ORGANIZATION_NAME, group), x509.NameAttribute(NameOID.COMMON_NAME, name)]
    )
    issuer, signing_key = authority or (subject, key)
    now = datetime.datetime.now(datetime.UTC)
    start, end = now - datetime.timedelta(days=1), now + datetime.timedelta(days=365)
    builder = x509.CertificateBuilder(issuer, subject, key.public_key(), x509.random_serial_number(), start, end)
    for extension in extensions:
        builder = builder.add_extension(extension, critical=not isinstance(extension, x509.SubjectAlternativeName))
    # From Python 3.13 on, clients refuse a certificate that lacks these identifiers.
    own_id = x509.SubjectKeyIdentifier.from_public_key(key.public_key())
    issuers_id = x509.AuthorityKeyIdentifier.from_issuer_public_key(signing_key.public_key())
    builder = builder.add_extension(own_id, critical=False).add_extension(issuers_id, critical=False)
    certificate = builder.sign(signing_key, hashes.SHA256())
    pem = serialization.Encoding.PEM
    (folder / f"{name}.crt").write_bytes(certificate.public_bytes(pem))
    (folder / f"{name}.key").write_bytes(
        key.private_bytes(pem, serialization.PrivateFormat.TraditionalOpenSSL, serialization.NoEncryption())
    )
    return subject, key

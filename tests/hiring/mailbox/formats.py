"""Mail in the formats that real programs send: parts, winmail.dat, signatures and calendars."""

import io
import struct
from email import message_from_bytes
from email.encoders import encode_base64
from email.mime.base import MIMEBase
from email.mime.multipart import MIMEMultipart
from email.mime.text import MIMEText
from email.utils import make_msgid

import trustme
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.serialization import pkcs7
from PIL import Image

from tests.hiring.mailbox.mails import JOBS

PDF = b"%PDF-1.4\nGrace Hopper"


def text(words, subtype="plain"):
    return MIMEText(words, subtype, "utf-8")


def file(data, name=None, kind="application/octet-stream", *, cid=None, **parameters):
    part = MIMEBase(*kind.split("/"), **parameters)
    part.set_payload(data)
    encode_base64(part)
    if name:
        part.add_header("Content-Disposition", "inline" if cid else "attachment", filename=name)
    if cid:
        part["Content-ID"] = f"<{cid}>"
    return part


def multipart(*parts, subtype="mixed"):
    return MIMEMultipart(subtype, _subparts=parts)


def mail(sender, *parts, subject="Hello", **headers):
    message = multipart(*parts) if len(parts) > 1 else message_from_bytes(parts[0].as_bytes())
    headers |= {"From": sender, "To": JOBS, "Subject": subject}
    for name, value in headers.items():
        message[name.replace("_", "-")] = value
    message["Message-ID"] = make_msgid(domain="mail.example.org")
    return message.as_bytes()


def picture(width, height):
    saved = io.BytesIO()
    Image.new("1", (width, height)).save(saved, "PNG")
    return saved.getvalue()


def winmail(files=(), *, body=None, properties=None, in_properties=False):
    def attribute(level, id, data):
        head = struct.pack("<BII", level, id, len(data))
        return head + data + struct.pack("<H", sum(data) % 2**16)

    packed = b"\x78\x9f\x3e\x22\1\0" + attribute(1, 0x69007, struct.pack("<II", 1252, 0))
    packed += attribute(1, 0x2800C, body.encode("cp1252")) if body else b""
    packed += attribute(1, 0x69003, properties) if properties else b""
    for name, data in dict(files).items():
        packed += attribute(2, 0x69002, bytes(14)) + attribute(2, 0x18010, name.encode() + b"\0")
        if in_properties:
            packed += attribute(2, 0x69005, binary_property(0x3701, data))
        else:
            packed += attribute(2, 0x6800F, data)
    return file(packed, "winmail.dat", "application/ms-tnef")


def binary_property(id, data):
    return struct.pack("<IHHII", 1, 0x102, id, 1, len(data)) + data + bytes(-len(data) % 4)


def _certificate_and_key(key_type):
    authority = trustme.CA(key_type=key_type)
    key = serialization.load_pem_private_key(authority.private_key_pem.bytes(), None)
    return x509.load_pem_x509_certificate(authority.cert_pem.bytes()), key


def signed(data, name="smime.p7m"):
    signer = pkcs7.PKCS7SignatureBuilder().set_data(data)
    signer = signer.add_signer(*_certificate_and_key(trustme.KeyType.ECDSA), hashes.SHA256())
    wrapped = signer.sign(serialization.Encoding.DER, [pkcs7.PKCS7Options.Binary])
    return file(wrapped, name, "application/pkcs7-mime")


def encrypted(data):
    certificate, _ = _certificate_and_key(trustme.KeyType.RSA)
    envelope = pkcs7.PKCS7EnvelopeBuilder().set_data(data).add_recipient(certificate)
    wrapped = envelope.encrypt(serialization.Encoding.DER, [])
    return file(wrapped, "smime.p7m", "application/pkcs7-mime")


def calendar_reply(answer, *more, method="REPLY", uid="1@example.org"):
    lines = [
        *("BEGIN:VCALENDAR", f"METHOD:{method}", "BEGIN:VEVENT", f"UID:{uid}"),
        *("DTSTART:20270107T140000Z", f"ATTENDEE;PARTSTAT={answer}:mailto:ada@example.org"),
        *(*more, "END:VEVENT", "END:VCALENDAR", ""),
    ]
    return file("\r\n".join(lines).encode(), None, "text/calendar", method=method)

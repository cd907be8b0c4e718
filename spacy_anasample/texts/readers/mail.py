"""A mail's body, below lines that name its sender, its recipients and its subject."""

import codecs
import email
import email.policy
import re
from email.errors import MessageError
from email.headerregistry import Address
from email.message import EmailMessage
from typing import cast

from ...errors import AnasampleError
from ...support.streams import encoding_of
from .html import html_prose


def _name(address: Address) -> str:
    """`Lind, Eva` becomes `Eva Lind`, since commas part the recipients."""
    return re.sub(r"^([\w-]+), ([\w -]+)$", r"\2 \1", address.display_name) or address.addr_spec


def _heading(message: EmailMessage) -> str:
    def names(header: str) -> str:
        return ", ".join(_name(address) for line in message.get_all(header, []) for address in line.addresses)

    values = {"Von": names("From"), "An": names("To"), "Betreff": message.get("Subject", "")}
    lines = (f"{label}: {' '.join(value.split())}" for label, value in values.items() if value.strip())
    return "\n".join(lines).encode("utf-8", "surrogateescape").decode("utf-8", "replace")


def _body(message: EmailMessage, subtype: str) -> str:
    if (part := message.get_body((subtype,))) is None:
        return ""
    # With a space or a comment after it, the encoding would be ignored.
    if transfer := part["Content-Transfer-Encoding"]:
        part.replace_header("Content-Transfer-Encoding", transfer.cte)
    content = cast(bytes, part.get_payload(decode=True))
    charset = part.get_content_charset("us-ascii")
    # Mail programs give these two names to whatever they send.
    text = content.decode(encoding_of(content) if charset in ("us-ascii", "iso-8859-1") else charset)
    return html_prose(text) if subtype == "html" else text.replace("\r\n", "\n").strip()


def mail_prose(content: bytes) -> str:
    """The plain body, or else the prose of the HTML one. Attachments are left out."""
    try:
        message = email.message_from_bytes(content.removeprefix(codecs.BOM_UTF8), policy=email.policy.default)
        heading, body = _heading(message), _body(message, "plain") or _body(message, "html")
    except (MessageError, LookupError, AttributeError, RecursionError) as error:
        raise AnasampleError(f"the mail is malformed ({error}). Save it again, or as text.") from error
    if content.strip() and not message.keys():
        raise AnasampleError("opens with no header of a mail. To read it as it is, use --as text.")
    if content.strip() and not body:
        raise AnasampleError(
            "the mail has no text in its body. Attachments are not read: save them as files."
        )
    return f"{heading}\n\n{body}".lstrip()

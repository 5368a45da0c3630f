"""Keeping a battle's audit, under a signature that holds only for this server and this code."""

import hashlib
from functools import cache
from pathlib import Path

import msgspec
from django.core.signing import BadSignature, Signer

import rules
from campaigns import ledger, store
from campaigns.ledger.audit.export import Audited
from campaigns.models.audit import KeptAudit


class Kept(msgspec.Struct):
    audited: Audited
    lines: str
    """A hash of every line that was audited. The head alone would pin them only if the chain were whole."""
    rest: str
    """A hash of all else that the audit read."""
    played_at: str
    """When the oldest part of it was played by the rules."""


@cache
def _code() -> str:
    """Returns a hash of what an audit runs. A checkout's code can change while its version does not."""
    hashed = hashlib.sha256()
    for folder in (Path(rules.__file__).parent, Path(ledger.__file__).parent, Path(__file__).parent):
        for file in sorted(folder.rglob("*")):
            if file.suffix in (".py", ".toml"):
                hashed.update(file.read_bytes())
    return hashed.hexdigest()


def _signer(battle_id: str, with_campaign: bool) -> Signer:
    return Signer(salt=f"audit {battle_id} {with_campaign} {_code()}")


def get(battle_id: str, with_campaign: bool) -> Kept | None:
    row = KeptAudit.objects.filter(stream_id=battle_id, with_campaign=with_campaign).first()
    if row is None:
        return None
    try:
        return msgspec.json.decode(_signer(battle_id, with_campaign).unsign(row.signed), type=Kept)
    except BadSignature:
        return None


def keep(battle_id: str, with_campaign: bool, kept: Kept) -> None:
    signed = _signer(battle_id, with_campaign).sign(msgspec.json.encode(kept).decode())
    with store.atomic():
        KeptAudit.objects.update_or_create(
            stream_id=battle_id, with_campaign=with_campaign, defaults={"signed": signed}
        )


def forget(battle_id: str) -> None:
    KeptAudit.objects.filter(stream_id=battle_id, with_campaign=False).delete()

"""Accounts and their API tokens. No e-mail address: a campaign has no mail server."""

import unicodedata
from typing import Any, ClassVar

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.db import IntegrityError, models, transaction
from django.utils import timezone

from rules.errors import BadInput

from .base import Record

MAX_NAME_LENGTH = 40
MAX_LABEL_LENGTH = 60


def tidy_name(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).split())


def name_key(name: str) -> str:
    """Phones capitalise and add spaces. Folded here, as SQLite only knows the case of ASCII letters."""
    return tidy_name(name).casefold()


def checked_name(name: str) -> str:
    name = tidy_name(name)
    if not name:
        raise BadInput("username", "is required")
    if len(name) > MAX_NAME_LENGTH:
        raise BadInput("username", f"is past the limit of {MAX_NAME_LENGTH} characters")
    if not name.isprintable():
        raise BadInput("username", "holds an invisible character")
    return name


class UserManager(BaseUserManager["User"]):
    def named(self, username: str) -> models.QuerySet["User"]:
        key = name_key(username)
        return self.filter(username_key=key) if key.isprintable() else self.none()

    def get_by_natural_key(self, username: str | None) -> "User":
        return self.named(username or "").get()

    def free_name(self, username: str) -> str:
        """The name as it would be stored, or BadInput."""
        name = checked_name(username)
        if self.named(name).exists():
            raise BadInput("username", f'"{name}" is taken')
        return name

    def create_user(self, username: str, password: str | None = None, *, is_admin: bool = False) -> "User":
        """BadInput if the name is unfit or taken. With no password, only a token gets in."""
        user = self.model(username=checked_name(username), is_admin=is_admin)
        user.set_password(password)
        try:
            with transaction.atomic():
                user.save(force_insert=True)
        except IntegrityError:
            raise BadInput("username", f'"{user.username}" is taken') from None
        return user

    def create_superuser(self, username: str, password: str | None = None) -> "User":
        return self.create_user(username, password, is_admin=True)


class User(Record, AbstractBaseUser):
    username = models.CharField("name", max_length=MAX_NAME_LENGTH, unique=True)
    username_key = models.TextField(unique=True, editable=False)
    is_admin = models.BooleanField("site admin", default=False)
    is_active = models.BooleanField(default=True)
    created_at = models.DateTimeField(default=timezone.now, editable=False)

    objects: ClassVar[UserManager] = UserManager()

    USERNAME_FIELD = "username"

    def __str__(self) -> str:
        return self.username

    def save(self, **options: Any) -> None:
        self.username_key = name_key(self.username)
        if "username" in (options.get("update_fields") or ()):
            options["update_fields"] = [*options["update_fields"], "username_key"]
        super().save(**options)


class ApiToken(Record):
    """Only a hash is kept, so a stolen backup holds no working token."""

    user = models.ForeignKey(User, on_delete=models.CASCADE, related_name="tokens")
    label = models.CharField(max_length=MAX_LABEL_LENGTH, blank=True)
    digest = models.CharField(max_length=64, unique=True, editable=False)
    created_at = models.DateTimeField(default=timezone.now, editable=False)

    def __str__(self) -> str:
        return self.label or "Unnamed token"

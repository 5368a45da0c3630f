import pytest

from campaigns.lookups import Lookup
from campaigns.models import User

pytestmark = pytest.mark.django_db


def test_a_lookup_follows_each_value_and_never_keeps_a_row():
    alice, bob = (User.objects.create_user(name) for name in ("alice", "bob"))
    named = Lookup(lambda name: User.objects.filter(username=name, is_active=True))
    assert [named(name) for name in ("alice", "bob", "' OR 1=1 --", "%s")] == [[alice], [bob], [], []]
    User.objects.filter(pk=alice.pk).update(is_active=False)
    assert named("alice") == []

import pytest
from django.contrib.auth import authenticate

from campaigns.models.account import ApiToken
from campaigns.services.accounts import tokens
from campaigns.services.errors import NotFound, TooMany
from rules.errors import BadInput


def test_a_name_is_taken_in_any_case_and_any_alphabet(make_user):
    make_user("Åsa Ölund")
    with pytest.raises(BadInput, match="is taken"):
        make_user(" åsa  ÖLUND ")


def test_logging_in_forgives_a_phones_capital_and_trailing_space(alice, password):
    assert authenticate(username="Alice ", password=password) == alice
    assert authenticate(username="ali\x00ce", password=password) is None


@pytest.mark.parametrize("name", ["", "  ", "a" * 41, "al\x00ice", "al\u202eice"])
def test_an_unfit_name_is_refused(make_user, name):
    with pytest.raises(BadInput, match="username"):
        make_user(name)


def test_a_token_is_not_stored_and_works_until_its_owner_revokes_it(alice, bob):
    token, secret = tokens.issue(alice, "laptop")
    assert secret not in str(list(ApiToken.objects.values()))
    with pytest.raises(NotFound):
        tokens.revoke(bob, token.id)
    assert tokens.owner_of(secret) == alice
    tokens.revoke(alice, token.id)
    assert tokens.owner_of(secret) is None


def test_a_closed_accounts_token_is_dead(alice):
    _, secret = tokens.issue(alice)
    alice.is_active = False
    alice.save()
    assert tokens.owner_of(secret) is None


def test_an_account_holds_only_so_many_tokens(alice):
    for _ in range(tokens.MAX_TOKENS):
        tokens.issue(alice)
    with pytest.raises(TooMany):
        tokens.issue(alice)

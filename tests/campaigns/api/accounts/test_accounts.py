from campaigns.services.accounts import logins


def test_a_script_signs_up_and_acts_with_its_token(api, password):
    made = api().post("/api/v1/signup/", {"username": "carol", "password": password})
    assert made.status_code == 201
    account = api().get("/api/v1/account/", HTTP_AUTHORIZATION=f"Token {made.json()['token']}")
    assert (account.json()["username"], account.json()["is_admin"]) == ("carol", False)


def test_logging_in_is_throttled_as_in_the_browser(api, alice, password):
    def attempt(password):
        return api().post("/api/v1/login/", {"username": "alice", "password": password}).status_code

    assert attempt(password) == 201
    assert {attempt("wrong") for _ in range(logins.GUESSES_AT_A_NAME_FROM_ONE_ADDRESS)} == {400}
    assert attempt(password) == 429


def test_only_an_account_with_no_password_sets_one_without_the_old(api, alice, make_user):
    carol, change = make_user("carol", password=None), {"new_password": "a-brand-new-password"}
    assert api(alice).post("/api/v1/account/password/", change).json()["field"] == "old_password"
    assert api(carol).post("/api/v1/account/password/", change).status_code == 204
    carol.refresh_from_db()
    assert carol.check_password(change["new_password"])


def test_tokens_are_made_listed_and_revoked_by_their_owner(api, alice, bob):
    url = "/api/v1/account/tokens/"
    made = api(alice).post(url, {"label": "bot"}).json()
    listing = api(alice).get(url)
    assert made["id"] in listing.text
    assert made["token"] not in listing.text
    assert [api(user).delete(f"{url}{made['id']}/").status_code for user in (None, bob, alice)] == [
        401,
        404,
        204,
    ]
    assert api().get(url, HTTP_AUTHORIZATION=f"Token {made['token']}").status_code == 401

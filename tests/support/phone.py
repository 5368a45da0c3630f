"""One person's phone, in a campaign called "Winter Campaign"."""

import re

from playwright.sync_api import expect

from tests.support.battles import log_in


class Phone:
    """Gets everywhere by tapping, so a missing link is a failure. It counts its taps and typed fields."""

    def __init__(self, page, user, site):
        self.page, self.site, self.taps, self.fields = page, site, 0, 0
        page.on("dialog", self.agree)
        log_in(page, user, site)

    def agree(self, dialog):
        self.taps += 1
        dialog.accept()

    def touch(self, control):
        self.taps += 1
        control.first.click()

    def look(self):
        self.page.wait_for_load_state()
        assert self.page.evaluate("document.documentElement.scrollWidth") <= 360, self.page.url
        assert self.page.locator(".notice.error").all_inner_texts() == []

    def home(self):
        self.page.goto(self.site)
        self.look()

    def tap(self, role, name):
        with self.page.expect_navigation():
            self.touch(self.page.get_by_role(role, name=name))
        self.look()

    def follow(self, *names):
        for name in names:
            self.tap("link", name)

    def press(self, name):
        self.tap("button", name)

    def tab(self, name):
        if "/campaigns/" not in self.page.url:
            self.home()
            self.follow("Winter Campaign")
        self.follow(re.compile(f"^{name}$"))

    def game(self, number):
        self.tab("Games")
        with self.page.expect_navigation():
            self.touch(self.page.locator(f'a[href$="/games/{number}/"]'))
        self.look()

    def fill(self, label, text):
        self.fields += 1
        self.page.get_by_label(label).first.fill(str(text))

    def shows(self, text):
        expect(self.page.locator("main")).to_contain_text(text)

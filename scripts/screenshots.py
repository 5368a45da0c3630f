"""Takes the README's screenshots from a fresh demo: `python scripts/screenshots.py`. Needs Chromium."""

import os
import shutil
import sys
import tempfile
import threading
from pathlib import Path
from wsgiref.simple_server import make_server

from playwright.sync_api import Browser, Page, sync_playwright

ROOT = Path(__file__).resolve().parent.parent
OUT = ROOT / "docs" / "screenshots"


def serve_demo() -> tuple[str, list[str], dict[str, str]]:
    """Returns the site's address, both players' cookies, and the ids of the war and of each battle."""
    from django.contrib.staticfiles.handlers import StaticFilesHandler
    from django.core.management import call_command
    from django.core.wsgi import get_wsgi_application
    from django.test import Client

    application = StaticFilesHandler(get_wsgi_application())
    from campaigns.models import User
    from campaigns.services.battles import battles
    from campaigns.services.campaigns import access
    from campaigns.services.demo import demo

    call_command("migrate", verbosity=0)
    player, rival = (User.objects.named(name).get() for name, _ in demo.set_up())
    server = make_server("127.0.0.1", 0, application)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    ids = {battle.row.status: battle.id for battle in battles.of(player)}
    ids["war"] = access.of(rival).get().pk
    cookies = []
    for user in (player, rival):
        (client := Client()).force_login(user)
        cookies.append("; ".join(f"{name}={cookie.value}" for name, cookie in client.cookies.items()))
    return f"http://127.0.0.1:{server.server_port}", cookies, ids


def open_page(browser: Browser, site: str, cookies: str, width: int, height: int) -> Page:
    context = browser.new_context(viewport={"width": width, "height": height}, base_url=site)
    pairs = (cookie.split("=") for cookie in cookies.split("; "))
    context.add_cookies([{"name": name, "value": value, "url": site} for name, value in pairs])
    return context.new_page()


def take(browser: Browser, site: str, sessions: list[str], ids: dict[str, str]) -> None:
    cookies, rivals = sessions
    phone = open_page(browser, site, cookies, 360, 740)
    phone.goto(f"/battles/{ids['playing']}/")
    phone.locator("#armies").evaluate("(armies) => armies.scrollIntoView()")
    phone.screenshot(path=OUT / "table.png")
    phone.click("#unit-a1")
    phone.click("#unit-b1")
    phone.wait_for_selector("#needs")
    phone.screenshot(path=OUT / "attack.png", animations="disabled")
    phone.goto(f"/battles/{ids['finished']}/log/?turn=3")
    phone.screenshot(path=OUT / "log.png")
    laptop = open_page(browser, site, cookies, 1280, 900)
    laptop.goto(f"/battles/{ids['finished']}/report/")
    laptop.screenshot(path=OUT / "report.png")
    war = open_page(browser, site, rivals, 1280, 1040)
    war.goto(f"/campaigns/{ids['war']}/")
    war.screenshot(path=OUT / "war.png")


def main() -> None:
    sys.path.insert(0, str(ROOT))
    OUT.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as data:
        os.environ.pop("DATABASE_URL", None)
        os.environ.update(FLUFFHAMMER_DATA_DIR=data, DJANGO_SETTINGS_MODULE="fluffhammer.settings")
        demo = serve_demo()
        with sync_playwright() as playwright:
            chromium = os.environ.get("CHROMIUM") or shutil.which("chromium")
            take(playwright.chromium.launch(executable_path=chromium), *demo)


if __name__ == "__main__":
    main()

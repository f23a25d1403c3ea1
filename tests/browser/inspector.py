"""The inspector as a test sees it: what a user reads and presses there."""

from dataclasses import dataclass
from subprocess import Popen

from playwright.sync_api import expect


@dataclass
class Hosted:
    address: str
    server: Popen
    world: Popen


class Inspector:
    def __init__(self, page):
        """`page` may be the frame in a viewer."""
        self.page = page
        self.summary = page.locator("#summary")
        self.status = page.locator("#status")
        self.state = page.locator("#state")
        self.why = page.locator("#why")
        self.agents = page.locator("#agents a")

    def tick(self):
        return int(self.page.locator("#tick").text_content())

    def expect_tick(self, tick):
        expect(self.page.locator("#tick")).to_have_text(str(tick))

    def press(self, name):
        self.page.get_by_role("button", name=name, exact=True).click()

    def tab(self, name):
        self.page.get_by_role("tab", name=name).click()
        return self.page.get_by_role("region", name=name)

    def behavior(self, name):
        return self.page.locator("#behaviors").get_by_role("article", name=name, exact=True)

    def lane(self, name):
        return self.page.get_by_role("region", name="Timeline").get_by_role("group", name=name, exact=True)

    def operate(self, verb, what, term):
        """Adds or drops a goal or a belief, and gives the form's reply."""
        form = self.tab({"goal": "Intentions", "belief": "Beliefs"}[what]).locator("form")
        form.get_by_role("textbox").fill(term)
        form.get_by_role("button", name=verb).click()
        return form.get_by_role("status")

    def break_on(self, phase, behavior):
        panel = self.tab("Breakpoints")
        panel.get_by_label("phase", exact=True).select_option(phase)
        panel.get_by_label("behavior", exact=True).fill(behavior)
        self.press("Break")
        expect(panel.locator(".breakpoints li").last).to_contain_text(f"{phase} of {behavior}")

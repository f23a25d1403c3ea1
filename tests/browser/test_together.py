"""What the inspector shows of queues, partners, scores and feelings about somebody."""

import re

from playwright.sync_api import expect
from viewer import WORLDS

INN = WORLDS / "inn"


def company(page, behavior):
    return page.behavior(behavior).get_by_role("list", name="Claims and partners").get_by_role("listitem")


def test_a_guest_queues_asks_for_a_partner_and_meanwhile_takes_the_best_score(host, inspect):
    address = host(INN).address
    page = inspect(address, world="w", agent="eve")
    expect(company(page, "dine")).to_have_text(["It is number 2 in the queue for seat: stool is held by ann."])
    declined = re.compile("(ann|bob) has declined Mate, as the role's condition")
    expect(company(page, "chat")).to_have_text([declined, declined])
    rules = page.behavior("live").locator(".candidate")
    expect(rules.locator(".sign")).to_have_text(["…", "…", "▶", "<"])
    for rule, score in [(rules.nth(2), "0.4"), (rules.nth(3), "0.1")]:
        expect(rule.locator(".reason")).to_contain_text(score)
    expect(page.why).to_contain_text("it scores 0.4")

    inspect(address, world="w", agent="bob").operate("Add", "belief", "chatty")
    expect(company(page, "chat")).to_have_text(["Its members are eve as Host and bob as Mate."])


def test_a_feeling_about_somebody_has_a_lane_until_it_is_at_rest(host, inspect):
    page = inspect(host(INN, speed=4).address, world="w", agent="ann")
    page.operate("Add", "goal", "resent(bob)")
    lane = page.lane("anger(bob)")
    expect(lane.locator(".label")).to_have_attribute("title", "anger(bob) goes half the way to 0 in each 4 s")
    expect(lane.locator(".threshold").first).to_have_text("grudge(bob) above 0.5 until 0.2")
    expect(lane.locator("polyline")).to_have_attribute("points", re.compile(r"(\S+ ){6}"))
    expect(lane).to_have_count(0)

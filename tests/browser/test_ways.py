"""What the viewer and the inspector show of the way that a character has in mind."""

from playwright.sync_api import expect
from viewer import WORLDS

MARKET = WORLDS / "market"
AHEAD = ["haggle(shop)", "move_to(well)", "haggle(well)", "say(done)"]
AHEAD += ["move_to(stove)", "haggle(stove)", "move_to(well)"]


def test_the_card_lists_the_way_and_the_map_numbers_its_places(watch):
    viewer = watch(MARKET)
    viewer.until("named('ann').agent.way[0]?.text === 'haggle(shop)'")
    viewer.pause()
    viewer.select("ann")
    expect(viewer.page.locator(".details .way li")).to_have_text(AHEAD)
    way = viewer.ask("named('ann').agent.way")
    stops = viewer.page.evaluate("async (way) => (await import('/way.js')).stopsOf(way, 1)", way)
    assert [(stop["at"], stop["numbers"]) for stop in stops] == [([5, 3], "1"), ([16, 4], "2-3, 7"), ([11, 10], "5-6")]


def test_the_inspector_shows_the_way_as_a_tree_until_its_goal_is_dropped(host, inspect):
    page = inspect(host(MARKET).address, world="w", agent="ann")
    way = page.why.locator("article.way")
    expect(way.locator("[data-kind=action] code")).to_have_text(AHEAD)
    expect(way.locator("[data-kind=goal]")).to_have_text(["!get(shop)", "!get(well)", "!cook", "!get(stove)"])
    expect(way.locator("[aria-current=step]")).to_contain_text("haggle(shop)")
    page.operate("Drop", "goal", "dinner")
    expect(way).to_have_count(0)

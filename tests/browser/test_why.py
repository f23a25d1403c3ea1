"""What the inspector explains."""

import re
import signal

from inspector import Inspector
from playwright.sync_api import expect
from viewer import ROOT, WORLDS

OFFICE = WORLDS / "office"


def test_a_click_on_the_lumberjack_in_the_fight_tells_what_switched_out_cut_wood(start, visit, inspect):
    server, minds = start("mind-server", "--minds", ROOT / "scenarios/woodcutter-warrior", "--listen", "0")
    # Time stands still without minds, so no machine is too slow to be there before the fight.
    server.send_signal(signal.SIGSTOP)
    flags = ["--mind", f"http://{minds}", "--lockstep", "--viewer", "0"]
    viewer = visit(start("sim-world", "woodcutter-warrior", *flags)[1])
    viewer.press("Pause")
    viewer.until("app.pace.paused")
    server.send_signal(signal.SIGCONT)
    full = inspect(minds)
    full.break_on("execute", "fight")
    # The run goes faster without drawing.
    viewer.ask("void (world.stage.draw = () => {}, app.link.send({ type: 'speed', speed: 32 }))")
    viewer.press("Pause")
    expect(full.state).to_have_text("held")

    expect(viewer.page.locator("#status")).to_contain_text("the inspector may hold")
    viewer.pause()
    viewer.select("ulf")
    docked = Inspector(viewer.page.frame_locator("#inspector"))
    expect(docked.page.get_by_role("heading", level=1)).to_have_text("ulf")
    expect(docked.summary).to_contain_text("fight(bandit1)")
    docked.tab("Behaviors")
    cut_wood = docked.behavior("cut_wood")
    expect(cut_wood.locator(".phase[aria-current=true] text")).to_have_text("switched")
    expect(cut_wood.locator(".by")).to_have_text("Switched out by fight(bandit1)")
    for part in ["50", "10", "enemy(bandit1)"]:
        expect(cut_wood.locator(".because")).to_contain_text(part)

    expect(full.behavior("fight").locator(".thing")).to_have_text(
        [re.compile("axe.*in hand"), re.compile("shield.*in hand")]
    )
    hands = full.page.get_by_role("table", name="Channels").get_by_role("row").filter(has_text="hands")
    expect(hands.get_by_role("cell")).to_have_text([re.compile(r"fight\(bandit1\)"), "cut_wood"])
    expect(full.lane("anger").locator(".threshold.holds")).to_have_text("angry above 0.4")


def test_the_failing_conjunct_of_a_rule_is_marked_and_follows_the_beliefs(host, inspect):
    page = inspect(host(OFFICE).address)
    rule = page.behavior("work").locator(".candidate").first
    expect(rule.locator("mark")).to_have_text("Pages > 3")
    expect(rule).to_contain_text("Pages = 2")
    expect(page.why.locator(".frame .title")).to_contain_text(["work", "true"])
    expect(page.why.locator(".passed mark")).to_have_text("Pages > 3")

    page.operate("Add", "belief", "letter(will, 9)")
    expect(rule.locator("mark")).to_have_text("ink(full)")
    rule.locator(".excerpt").click()
    expect(page.page.locator("#source .line.shown mark.fails")).to_have_text("ink(full)")

    page.operate("Add", "belief", "ink(full)")
    expect(page.summary).to_contain_text("scribble")
    beliefs = page.page.locator(".beliefs li")
    page.operate("Add", "belief", "rumour[source(bob)]")
    expect(beliefs.filter(has_text="rumour").locator(".tag")).to_have_text("bob")
    expect(beliefs.filter(has_text="desk(oak)").locator(".tag")).to_have_text("self")
    page.press("Drop ink(full)")
    expect(page.summary).to_contain_text("doze")

    page.lane("hands").get_by_role("button", name="scribble").click()
    moment = page.why.locator(".moment")
    expect(moment.locator(".summary")).to_contain_text("cancelled")
    expect(moment.locator(".title").last).to_contain_text("ink(full)")
    page.page.keyboard.press("Escape")
    expect(page.summary).to_be_visible()


def test_an_operators_goals_are_pursued_dropped_and_explained_when_they_fail(host, inspect):
    page = inspect(host(OFFICE).address)
    expect(page.operate("Add", "goal", "greet(bob")).to_have_class(re.compile("failed"))
    expect(page.page.get_by_role("textbox", name="goal")).to_have_value("greet(bob")

    page.operate("Add", "goal", "linger")
    linger = page.page.locator(".intention").filter(has_text="+!linger")
    expect(linger).to_contain_text("from operator")
    expect(linger.get_by_role("button", name="clerk.asl:18")).to_be_visible()
    page.press("Drop linger")
    expect(linger).to_have_count(0)

    page.operate("Add", "goal", "file(tax)")
    page.why.locator(".setbacks button").first.click()
    began = page.why.locator(".moment article").filter(has_text="Where it began")
    expect(began.locator(".title")).to_contain_text(["+!file(tax)", "+!find(tax)"])
    expect(began.locator(".step").last).to_contain_text("?drawer(Letter, _)")


def test_a_breakpoint_holds_the_world_which_then_steps_and_goes_on(host, inspect):
    page = inspect(host(OFFICE).address)
    page.tab("Source")
    page.press("Breakpoint on line 15")
    gutter = page.page.get_by_role("button", name="Breakpoint on line 15")
    expect(gutter).to_have_attribute("aria-pressed", "true")
    page.operate("Add", "goal", "greet(bob)")
    expect(page.status).to_contain_text("ann came to a breakpoint at clerk.asl:15")
    hit = page.why.locator(".hit")
    expect(hit.locator(".bindings").first).to_have_text("Whom = bob")
    expect(hit.locator(".passed mark")).to_have_text("friend(Whom)")

    held_at = page.tick()
    expect(page.status).to_contain_text(f"Held at tick {held_at}.")
    page.tab("Source")
    gutter.click()
    expect(gutter).to_have_attribute("aria-pressed", "false")
    assert page.tick() == held_at
    # The atomic action's report takes a frame of the same tick.
    page.press("Step")
    expect(page.tab("Beliefs")).to_contain_text("greeted(bob)")
    page.press("Step")
    expect(page.status).to_have_text(f"Held at tick {held_at + 1}. ")
    page.press("Continue")
    expect(page.state).to_have_text("live")
    expect(page.page.locator("#tick")).not_to_have_text(str(held_at + 1))


def test_a_recording_is_scrubbed_backwards(start, inspect, tmp_path):
    recording = tmp_path / "fight.rec"
    flags = ["--headless", "--ticks", "560", "--record", recording]
    assert start("mindwire", "run", "woodcutter-warrior", *flags, listens=False)[0].wait() == 0
    page = inspect(start("mindwire", "replay", recording, "--inspect", "--listen", "0")[1])
    scrubber = page.page.get_by_role("slider")
    scrubber.fill("550")
    page.expect_tick(550)
    page.agents.filter(has_text=re.compile("^ulf")).click()
    cut_wood = page.behavior("cut_wood")
    expect(cut_wood.locator(".pill")).to_have_text("execute")

    page.lane("fight").get_by_role("button", name="execute").click()
    page.press("Go there")
    expect(cut_wood.locator(".by")).to_have_text("Switched out by fight(bandit1)")
    in_the_fight, explained = page.tick(), page.summary.text_content()
    assert 240 < in_the_fight < 550

    scrubber.fill("10")
    page.expect_tick(10)
    expect(cut_wood.locator(".pill")).to_have_text("init")
    expect(page.lane("fight")).to_have_count(0)
    page.page.keyboard.press(",")
    page.expect_tick(9)
    scrubber.fill(str(in_the_fight))
    expect(page.summary).to_have_text(explained)

"""The village game, played headless. Any error or warning in Godot's output fails the run that gave it."""

import json
from pathlib import Path

import pytest
from engine import GAME, ROOT

PLAY = Path(__file__).parent / "game/play.gd"


@pytest.fixture(scope="module")
def village(new_game):
    return new_game().write("play.gd", PLAY.read_text())


def read_trace(village):
    return [json.loads(line) for line in (village / "trace.jsonl").read_text().splitlines()]


def play(village, case):
    village.run("--script", "play.gd", "--", case, village / "notes.json", "--trace", village / "trace.jsonl")
    return read_trace(village), json.loads((village / "notes.json").read_text())


def actions(trace, agent, kind="succeeded"):
    return [line["action"] for line in trace if line["kind"] == kind and line["agent"] == agent]


def verbs(trace, agent, kind="succeeded"):
    return [action.partition("(")[0] for action in actions(trace, agent, kind)]


@pytest.fixture(scope="module")
def morning(village):
    village.run("--", "--trace", village / "trace.jsonl", "--ticks", 3000)
    return read_trace(village)


@pytest.fixture(scope="module")
def disturbed(village):
    return play(village, "disturb")


@pytest.fixture(scope="module")
def saved(village):
    return play(village, "save")


@pytest.mark.parametrize(
    ("mind", "original"),
    [("villager", "village/villager"), ("dog", "dog-world/dog"), ("village_dog", "village/dog")],
)
def test_the_programs_are_those_of_the_scenarios(mind, original):
    assert (GAME / f"game/minds/{mind}.asl").read_bytes() == (ROOT / f"scenarios/{original}.asl").read_bytes()


def test_gardeners_water_their_own_crops_and_weed(morning):
    for gardener, crop in [("mia", "rose"), ("kit", "bean")]:
        assert {f"water({crop}_{number})" for number in (1, 2, 3)} <= set(actions(morning, gardener))
    assert "weed" in verbs(morning, "mia") + verbs(morning, "kit")


def test_lumberjacks_chop_stack_and_have_lunch(morning):
    for lumberjack in ["ulf", "bo"]:
        assert {"chop", "stack"} <= set(verbs(morning, lumberjack))
    assert {"say", "eat"} <= set(verbs(morning, "bo"))


def test_dogs_eat_wag_bark_and_flee(morning):
    pack = ["rex", "biscuit", "pip", "luna"]
    assert sum("eat" in verbs(morning, dog) for dog in pack) >= 3
    assert {"wag", "bark", "run_from"} <= {verb for dog in pack for verb in verbs(morning, dog, "start")}
    assert {"gobble", "run_to"} <= set(verbs(morning, "otto"))


def test_no_mind_faults_and_every_place_can_be_reached(morning):
    assert [line for line in morning if line["kind"] == "fault" or line.get("reason") == "no_path"] == []


def test_the_player_walks_and_a_bark_frightens(disturbed):
    trace, notes = disturbed
    assert notes["walked"] > 1
    assert "run_from(player)" in actions(trace, "pip", "start")


def test_dropped_food_is_eaten(disturbed):
    trace, notes = disturbed
    meals = [f"{verb}({notes['dropped']})" for verb in ["eat", "gobble"]]
    assert any(line["kind"] == "succeeded" and line["action"] in meals for line in trace)


def test_a_stolen_axe_is_fetched_from_where_it_was_dropped(disturbed):
    trace, notes = disturbed
    assert notes["stolen"]
    assert notes["put_down"]
    done = actions([line for line in trace if line["tick"] > notes["stolen_at"]], "ulf")
    assert "chop" in " ".join(done[done.index(f"pick_up({notes['axe']})") :])


def test_at_dusk_the_tools_go_back_and_everybody_sleeps(village):
    _, notes = play(village, "night")
    assert notes["astray"] == []
    assert notes["is_up"]


def test_a_load_from_the_pause_menu_goes_back_to_the_middle_of_an_action(saved):
    _, notes = saved
    assert (notes["status"], notes["saved_at"]) == ("Saved", notes["paused_at"])
    assert notes["loaded"] == notes["saved"] != notes["later"]
    assert verbs(notes["after_load"], "ulf", "start")[0] == verbs(notes["after_load"], "ulf")[0] == "chop"


def test_a_save_loads_in_a_new_run(village, saved):
    _, notes = play(village, "load")
    assert notes["loaded"] == saved[1]["saved"]
    assert actions(notes["after_load"], "ulf") == actions(saved[1]["after_load"], "ulf") != []


def doings(trace, agent):
    """What the agent's body does, and what the game does with it."""
    kinds = {"start", "succeeded", "failed", "cancelled", "possess", "release", "park", "spawn"}
    lines = [line for line in trace if line["agent"] == agent and line["kind"] in kinds]
    return [f"{line['kind']} {line.get('action', '')}".strip() for line in lines]


def around(steps, step, before, after):
    return steps[steps.index(step) - before : steps.index(step) + after + 1]


@pytest.fixture(scope="module")
def talked(village):
    return play(village, "talk")


@pytest.fixture(scope="module")
def travelled(village):
    return play(village, "farm")


def test_a_cutscene_takes_a_villager_in_mid_job_and_hands_her_back(talked):
    trace, notes = talked
    cancel, _, then = around(doings(trace, "mia"), "possess", 1, 1)
    assert cancel.startswith("cancelled water(")
    assert then == "release"
    assert notes["moved"] > 0.5
    assert notes["line"] == "Mia: These roses drink more than I do."


def test_after_a_load_in_mid_cutscene_it_ends_and_she_finishes_the_job(talked):
    trace, notes = talked
    assert notes["loaded"] == [True, notes["line"], True]
    job = actions(trace, "mia", "cancelled")[0]
    steps = doings(notes["after_load"], "mia")
    assert not [step for step in steps[: steps.index("release")] if step.startswith("start")]
    assert f"succeeded {job}" in steps


def test_the_farms_people_are_parked_while_the_player_is_away(travelled):
    trace, notes = travelled
    assert notes["while_away"] == [False, False]
    assert sorted(line["agent"] for line in trace if line["kind"] == "park") == ["ada", "eli", "fen"]
    job = actions(trace, "ada", "cancelled")[-1]
    steps = [f"cancelled {job}", "park", "spawn", f"start {job}", f"succeeded {job}"]
    assert around(doings(trace, "ada"), "park", 1, 3) == steps
    assert notes["hunger"][1] - notes["hunger"][0] == pytest.approx(0.007 * 374 / 60, abs=0.002)
    assert [line for line in trace if line["kind"] == "fault" or line.get("reason") == "no_path"] == []
    assert actions(trace, "ada", "failed") == actions(trace, "eli", "failed") == []


def test_a_save_keeps_the_farm_whether_it_is_parked_or_not(village, travelled):
    trace, notes = play(village, "farm_saves")
    assert notes["is_open"] == [True, False, True, False]
    assert actions(trace, "ada", "start")[0].startswith("move_to(")
    assert actions(trace, "ada", "failed") == []
    assert notes["loaded"] == travelled[1]["saved"]
    job = actions(travelled[0], "ada", "cancelled")[-1]
    assert doings(notes["after_load"], "ada")[:3] == ["spawn", f"start {job}", f"succeeded {job}"]

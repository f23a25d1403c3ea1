"""The ready-made parts, in yards that have no other script. parts/play.gd plays the cases in 2D and in 3D."""

import json
from pathlib import Path

import pytest


class Case:
    def __init__(self, trace, notes):
        assert "timed_out" not in notes, trace[-20:]
        self.trace, self.notes = trace, notes

    def lines(self, kind, agent):
        return [line for line in self.trace if line["kind"] == kind and line["agent"] == agent]

    def actions(self, kind="succeeded", agent="ann"):
        return [line["action"] for line in self.lines(kind, agent)]

    def failures(self, agent="ann"):
        return [(line["action"], line["reason"]) for line in self.lines("failed", agent)]

    def outcomes(self, agent="ann"):
        return [line["outcome"] for line in self.lines("outcome", agent)]


@pytest.fixture(scope="module", params=[2, 3], ids=["2d", "3d"])
def case(request, new_project):
    project = new_project().add(Path(__file__).parent / "parts")
    project.run("--script", "play.gd", "--", request.param, project / "results.json")
    results = json.loads((project / "results.json").read_text())
    return lambda name: Case(**results[name])


CUT = ["move_to(axe)", "pick_up(axe)", "wield(axe)", "move_to(oak)", "stow(axe)", "move_to(shed)", "put_down(axe)"]


def test_a_need_is_searched_for_fetched_wielded_and_put_back(case):
    played = case("needs")
    assert played.actions("start") == ["wander", *CUT]
    assert played.actions() == CUT
    assert played.outcomes() == ["succeeded"]
    assert played.notes["signals"] == ["gained", "wielded", "stowed", "lost"]
    assert played.notes["follows"]
    assert played.notes["is_back"]


def test_the_best_offer_beats_the_nearest_and_goes_back_on_the_ground(case):
    played = case("offering")
    assert played.actions()[:2] == ["move_to(bread)", "pick_up(bread)"]
    assert played.actions()[-2].startswith("move_to(at(")
    assert played.notes["is_back"]


def test_distance_is_sensed_of_a_hidden_thing_and_nearest_first(case):
    chest, nearest = case("distance").notes["printed"]
    assert chest in ("chest 15", "chest 600")
    assert nearest == "apple"


def test_of_two_who_need_one_tool_only_one_sets_out(case):
    played = case("race")
    assert played.actions("start") == CUT
    assert (played.outcomes(), played.outcomes("bob")) == (["succeeded"], ["failed"])
    assert played.actions("start", "bob") == ["wander"]


def test_of_two_who_go_for_one_tool_by_plain_plans_one_finds_it_taken(case):
    played = case("scramble")
    assert sorted(played.outcomes() + played.outcomes("bob")) == ["failed", "succeeded"]
    assert [reason for _, reason in played.failures() + played.failures("bob")] == ["taken"]


def test_a_claimed_tool_is_unavailable_until_it_is_back(case):
    played = case("claim")
    assert played.outcomes("bob") == ["failed", "succeeded"]
    assert played.actions("start", "bob") == CUT


def test_what_a_freed_holder_had_falls_and_is_used_by_another(case):
    played = case("freed_holder")
    assert played.notes["fell"]
    assert played.outcomes("bob") == ["succeeded"]


def test_a_freed_target_fails_the_action(case):
    assert case("freed_target").failures() == [
        (it, "gone") for it in ["move_to(oak)", "pick_up(apple)", "move_to(oak)"]
    ]


def test_an_object_that_is_freed_in_hand_is_no_longer_carried(case):
    played = case("freed_in_hand")
    assert played.notes["carried"] == 0
    assert "pick_up(bread)" in played.actions()


def test_each_failure_has_its_reason(case):
    reasons = [reason for _, reason in case("refusals").failures()]
    assert reasons == ["too_far", "not_portable", "taken", "taken", "gone", "bad_argument", "blocked"]


def test_a_walk_goes_to_a_plain_node_a_point_and_somebody_who_moves(case):
    played = case("targets")
    assert played.outcomes() == ["succeeded"] * 4
    assert played.notes["to_gate"] <= 1
    assert played.notes["to_point"] <= 0.5
    assert played.notes["to_bob"] <= 1.1
    assert played.notes["from_bob"] > 6


def test_a_body_in_grounded_mode_walks_and_in_3d_falls(case):
    played = case("default_body")
    assert played.outcomes() == ["succeeded"]
    assert played.notes["fallen"] in (None, pytest.approx(1, abs=0.05))


def test_a_character_that_is_reparented_walks_on_with_its_load(case):
    played = case("reparent")
    assert played.outcomes() == ["succeeded"] * 2
    assert played.notes["follows"]


def test_a_mesh_leads_round_a_wall_and_not_off_itself(case):
    played = case("mesh")
    assert played.actions() == ["move_to(chest)"]
    assert played.failures() == [("move_to(shed)", "no_path")]


def test_sight_has_a_range_an_angle_and_walls(case):
    notes = case("sight").notes
    assert notes["ahead"] == ["Apple", "Bread", "Oak"]
    assert {"Shed", "Axe"} <= set(notes["noticed"])
    assert (notes["at_wall"], notes["no_wall"]) == ([], ["Chest"])


def test_a_walk_follows_the_pause_and_the_time_scale(case):
    notes = case("time").notes
    assert [notes["normal"], notes["paused"], notes["fast"]] == pytest.approx([1, 0, 3], abs=0.05)


def test_a_possessed_walker_stays_where_the_game_puts_her_and_then_walks_on(case):
    played = case("possessed")
    assert played.notes["stays"]
    assert played.actions("cancelled") == played.actions() == ["move_to(gate)"]


def test_a_save_in_mid_walk_goes_on_in_a_fresh_scene(case):
    played = case("load")
    assert played.notes["in_hand"]
    assert played.actions() == CUT[3:]
    assert played.notes["is_back"]


def test_a_rigid_body_is_inert_while_it_is_carried(case):
    notes = case("rigid_body").notes
    assert (notes["carried"], notes["dropped"]) == ([True, 0, False], [False, 1, True])


def test_a_part_warns_only_when_it_is_astray(case):
    notes = case("warnings").notes
    assert (notes["astray"], notes["in_place"]) == ([True] * 4, [])

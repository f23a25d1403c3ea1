// The gardener's mind. Save it while `mindwire run` is running, and she changes at once.
// Names begin with a small letter, and Variables with a capital. `_` stands for anything.

// An emotion is a level from 0 to 1. This one rises by 0.05 in each second of watering.
// She believes `thirsty` from when it passes 0.6 until it is back at 0.3.
emotion thirst {
    start 0.4.
    rate 0.05 while doing(water(_)).
    thirsty above 0.6 until 0.3.
}

// A behavior serves the goal of its name, which world.toml gives her.
behavior water_roses {
    needs can.              // she finds, fetches and wields one, and puts it back at the end
    until not dry(_).       // success. `dry(Rose)` is a percept: see world.toml

    // Rules are `condition -> steps.` The first one that holds runs, for as long as it holds.
    execute {
        dry(Rose) -> move_to(Rose); water(Rose).
    }

    // Phases say what she does when she is interrupted, and when she is done.
    switch_out        { say("Back in a moment.") }
    terminate success { say("All watered!") }
}

// A plan is `event : context <- steps.` This event is a new belief, and `!` posts a goal.
+thirsty <- !have_a_drink.

// A higher priority takes the body. The watering is switched out, and goes on afterwards.
behavior have_a_drink {
    priority 10.

    // Steps with a dot are internal actions: the mind carries them out, not the body.
    execute {
        true -> move_to(well); drink(well); .feel(thirst, -0.6); .done.
    }
}

// A rose that is planted later is a new job, unless she is at it anyway.
+dry(_) : not .desire(water_roses) <- !water_roses.

// Things to try:
// - Raise the rate, so that she drinks more often.
// - Take out `priority 10.`, and the drink has to wait. `mindwire test` then shows where the story differs.
// - Misspell `water` or `Rose`, and run `mindwire check`.

// Intentions added, re-prioritised and dropped while they run.
// No priority stands here: each comes with an order in world.toml.

behavior cut_wood {
    needs axe.

    execute {
        [sticky, min(D)] tree(T, D) -> move_to(T); chop(T).
        true                        -> move_to(forest); look_around; wander.
    }
    switch_out        { say("The wood can wait.") }
    terminate dropped { say("No more wood, then.") }
}

behavior water_roses {
    needs can.
    until not dry(_).

    execute { dry(Rose) -> move_to(Rose); water(Rose). }
    switch_out { say("Make up your mind!") }
}

behavior sweep_yard {
    needs broom.

    execute { true -> move_to(yard); sweep(yard); .done. }
}

// Tools are kept in the shed, so that is where a search begins.
+!search(_) <- move_to(shed); wander.

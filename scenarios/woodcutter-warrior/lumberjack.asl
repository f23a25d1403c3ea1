// Plch's first scenario: a smooth transition.
// Both behaviors need the axe, so switching between them never puts it away.

emotion anger { rate -0.05. angry above 0.4. }

behavior cut_wood {
    priority 10.
    needs axe.
    until fort(built).

    execute {
        [sticky, min(D)] tree(T, D) -> move_to(T); chop(T).
        true                        -> move_to(forest); look_around; wander.
    }
    switch_out to fight  { say("Not again!") }
    switch_in from fight { say("Where was I?") }
}

behavior fight(Enemy) {
    priority 50.
    needs axe & shield.
    until not enemy(Enemy).

    execute { true -> strike(Enemy). }
}

+enemy(Enemy) <- .feel(anger, 0.6); !fight(Enemy).

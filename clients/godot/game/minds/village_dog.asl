// A village dog eats, runs up to people, and sleeps by the kennel.

emotion hunger { start 0.5. rate 0.012 while daylight. hungry above 0.6 until 0.3. }
emotion joy    { rate -0.05. happy above 0.4. }

!live.

behavior live {
    persistent.
    uses legs, mouth.

    execute {
        not daylight               -> move_to(kennel); sleep.
        hungry & smell(Food, food) -> move_to(Food); gobble(Food); .feel(hunger, -0.6).
        hungry                     -> move_to(kennel); wander.
        [cooldown(20s), timeout(8s)] smell(Friend, person) -> run_to(Friend); .feel(joy, 0.7).
        true                       -> wander.
    }
}

// The behavior leaves the tail free.
+happy <: not happy <- wag.

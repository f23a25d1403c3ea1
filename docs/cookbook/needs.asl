emotion hunger  { rate 0.002. }
emotion fatigue { rate -0.01 while doing(sleep). rate 0.001. }

!live.

behavior live {
    persistent.
    inertia 0.5.
    execute {
        [score(H * A)] emotion(hunger, H) & offers(F, food, A) -> eat(F); .feel(hunger, -A).
        [score(T * T)] emotion(fatigue, T)                     -> sleep.
        [score(0.1)]   true                                    -> wander.
    }
}

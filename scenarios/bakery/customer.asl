// A customer eats whatever is on the counter.

emotion hunger { start 0.15. rate 0.0045. hungry above 0.6. }

!live.

behavior live {
    persistent.

    execute {
        [sticky] hungry & ware(Ware) -> move_to(at(13.1, 13)); eat(Ware); .feel(hunger, -0.7).
        true                         -> move_to(at(22, 14.4)); stroll; stroll.
    }
}

shift(8, 12, forge).
shift(12, 13, inn).
shift(13, 18, forge).
due(Place) :- hour(H) & shift(From, To, Place) & H >= From & H < To.

!live.

behavior live {
    persistent.
    execute {
        due(forge) -> move_to(forge); work.
        due(Place) -> move_to(Place); sit(Place).
        true       -> move_to(home); sleep.
    }
}

@[priority(10)]
+alarm(Place) <- move_to(Place).

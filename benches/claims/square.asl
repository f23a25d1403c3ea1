// Everybody perceives every seat.

!live.

behavior live {
    persistent.
    execute {
        true -> stroll; !sit.
        true -> queue.
    }
}

behavior sit { claims seat. execute { using(seat, S) -> move_to(S); use(S); .done. } }

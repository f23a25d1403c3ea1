// As token.asl, but those at the head of the queue step forward.

!live.

behavior live {
    persistent.
    execute {
        true                          -> stroll; !enter.
        place_in_queue(_, N) & N <= 3 -> step_forward.
        true                          -> queue.
    }
}

behavior enter : room(Hall, N) { claims token(enter(Hall), N). execute { true -> move_to(Hall); use(Hall); .done. } }

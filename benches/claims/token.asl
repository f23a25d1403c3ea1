// All want one token, which an eighth of them may hold at a time.

!live.

behavior live {
    persistent.
    execute {
        true -> stroll; !enter.
        true -> queue.
    }
}

behavior enter : room(Hall, N) { claims token(enter(Hall), N). execute { true -> move_to(Hall); use(Hall); .done. } }

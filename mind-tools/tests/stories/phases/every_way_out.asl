behavior job(Name) {
    until won.
    while not lost.
    timeout 2s.
    init : tidy { say(tidy(Name)) }
    init { say(begin(Name)) }
    execute { true -> wander. }
    terminate success { say(joy) }
    terminate { say(sigh) }
    finish { say(finish) }
    cleanup { say(cleanup) }
}

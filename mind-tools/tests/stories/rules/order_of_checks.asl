behavior outer { until done. while day. execute { not done -> !inner. } terminate { say(outer) } }
behavior inner {
    until done.
    while day.
    execute { true -> wander. }
    terminate success { say(inner_won) }
    terminate failure { say(inner_lost) }
}

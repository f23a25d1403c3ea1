+!visit <- .start(wag); ?doing(wag); move_to(gate); .stop(wag); say(hi); .start(whistle); move_to(home).

// Otto pours the ale. He opens at eight, and calls time at midnight.

{ include("kitchen.asl") }

counter(bar).

!live.

opening_hours :- hour(H) & H >= 8.

+!prepare <- move_to(barrel); pour(barrel).

behavior live {
    persistent.

    execute {
        opening_hours & not open -> move_to(bell); say("We're open!"); open_up(bell).
        open & not opening_hours -> move_to(bell); say("Time, please!"); ring(bell).
        open                     -> move_to(bar); wipe(bar).
        true                     -> move_to(at(11, 4)); sleep.
    }
}

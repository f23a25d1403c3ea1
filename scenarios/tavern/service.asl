// What a guest and the waitress do together, and how they get through the crowd. Both programs include this.

joint order(Fare) {
    role Guest.
    role Server : waitress & not carrying(_).
    gather 2min.

    execute Guest  { true -> wave ||| .together; say(Fare); talk(Server); .together; .done. }
    execute Server { true -> move_to(Guest); .together; listen(Guest); .together; .done. }
    terminate Server success { +order(Guest, Fare, system.time) }
}

// The taker is an argument, so nobody else is asked.
joint hand_over(Thing, Taker) {
    role Giver.
    role Taker.

    execute Giver { true -> turn_to(Taker); .together; let_go(Thing); .together; idle. }
    execute Taker { true -> turn_to(Giver); .together; .together; take(Thing); .done. }
}

// Whoever is wedged between a guest and a table tries from somewhere else.
+!get_to(Goal) <- move_to(Goal).
-!get_to(Goal)[reason(blocked)] <- move_to(at(2 + math.random(12), 8 + math.random(6))); move_to(Goal).
-!get_to(Goal) <- move_to(Goal).

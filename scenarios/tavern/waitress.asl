// Wren comes to whoever waves, passes the order on, and brings what is ready, the oldest order first.

{ include("service.asl") }

waitress.
makes(greta, stew).
makes(otto, ale).

!live.

ready(Fare, Thing) :- is_a(Thing, Fare) & (carrying(Thing) | place(Thing, hatch) | place(Thing, bar)).

+order(_, Fare, _) : makes(Maker, Fare) <- .send(Maker, achieve, make(Fare)).

behavior live {
    persistent.

    execute {
        [sticky, min(Since)] order(Guest, Fare, Since) & ready(Fare, Thing) ->
            !serve(Guest, Thing); -order(Guest, Fare, _).
        open | order(_, _, _) -> move_to(at(7, 8.4)); idle.
        true                  -> move_to(at(15, 4)); sleep.
    }
}

behavior serve(Guest, Thing) {
    persistent.

    execute {
        [sticky] carrying(Thing) -> !get_to(Guest); !hand_over(Thing, Guest); .done.
        not carrying(Thing)      -> !get_to(Thing); take(Thing).
    }
}

-!hand_over(Thing, Guest) : carrying(Thing) <- .wait(1s); !get_to(Guest); !hand_over(Thing, Guest).

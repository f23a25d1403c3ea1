// Every guest runs this program. Finn alone believes `sharper`.

{ include("service.asl") }

emotion hunger     { start 0.3. rate 0.003. hungry above 0.7. }
emotion thirst     { start 0.3. rate 0.005 while open. thirsty above 0.6. }
emotion boredom    { start 0.2. rate 0.008. }
emotion anger(Who) { halflife 90s. grudge(Who) above 0.5 until 0.2. }

remember rumour(_, _) for 1min.
remember lying_low for 5min.

!live.

wants(stew) :- hungry.
wants(ale)  :- thirsty.
seated      :- using(seat, _).
at_leisure  :- open & not seated.
shuns(Who)  :- grudge(Who) | rumour(Who, _).

// While every stool is taken the first rule is passed over, so those in the queue talk and play.
// Whoever has a stool at closing time is still served.
behavior live {
    persistent.
    inertia 0.5.

    execute {
        [sticky] open & wants(_) -> !take_a_seat.
        not open & home(House)   -> move_to(House); sleep.

        [score(1), cooldown(4s), sticky] gossip(_, _)        -> !chat.
        [score(B), cooldown(10s)]        emotion(boredom, B) -> !dice.
        [score(0.4), cooldown(20s)]      true                -> !chat.
        [score(0.3)]                     true                -> !warm_up.
    }
}

// It is no great loss if nobody will join in, or somebody walks off.
-!chat.
-!dice.
-!take_a_seat.

+!warm_up <- move_to(at(14 + math.random(7), 4.5 + math.random(4))); linger.

+!stand_at(Thing, Aside) : spot(Thing, X, Y) <- move_to(at(X + Aside, Y)).
-!stand_at(Thing, _) <- !get_to(Thing).

// Eating and drinking.

behavior take_a_seat {
    claims seat.
    while open | seated.
    persistent.
    execute { [sticky] using(seat, S) & wants(Fare) -> !stand_at(S, 0); .sense(table(T)); !dine(Fare, T); .done. }
}

// While a failed rule rests, the next has its turn. So `true` in place of `not ordered` would order twice.
behavior dine(Fare, Table) {
    persistent.

    execute {
        [sticky] carrying(Thing)  -> .start(sit(Table)); enjoy(Thing); .done.
        ordered & not carrying(_) -> sit(Table).
        not ordered               -> !order(Fare); +ordered.
        not ordered               -> sit(Table) |&| wave.
    }
    terminate : Fare == stew { -ordered; .feel(hunger, -0.7) }
    terminate                { -ordered; .feel(thirst, -0.7) }
}

-!order(Fare) <- .wait(1s); !order(Fare).

// Talk. A rumour counts the mouths that it has come through, and the third does not pass it on. So it dies out.

joint chat {
    role Teller.
    role Hearer : at_leisure & not grudge(Teller).
    execute Teller { true -> move_to(Hearer); .together; !tell(Hearer); talk(Hearer); .together; listen(Hearer); .done. }
    execute Hearer { true -> .together; listen(Teller); .together; say("You don't say!"); talk(Teller); .done. }
}

gossip(Who, Mouths) :- rumour(Who, Mouths) & Mouths < 3.

+!tell(Hearer) : gossip(Who, Mouths) & Who \== Hearer <-
    .concat("Mind ", Who, ", he cheats.", Words); say(Words);
    .send(Hearer, tell, rumour(Who, Mouths + 1)).
+!tell(_) <- .random(["Fine weather.", "The barley is in.", "My knee says rain.", "Bread is dear."], Words); say(Words).

// Dice. There is one table, and nobody plays with somebody whom they shun.

joint dice : .findall(Who, shuns(Who), Shunned) {
    claims dice_table.
    gather 30s.
    role Caster.
    role Rival : at_leisure & not shuns(Caster) & not .member(Rival, Shunned).

    execute Caster { true -> !stand_at(dice_table, -1.4); .together; !cast(Rival); .together; idle. }
    execute Rival  { true -> !stand_at(dice_table, 1.4); .together; .together; !cast(Caster); .done. }
    terminate success { .feel(boredom, -0.6) }
}

+!cast(Other) : sharper & not lying_low <- roll(dice_table); say("Sixes again!"); swap_dice(Other); +lying_low.
+!cast(_) <- roll(dice_table); say(2 + math.floor(math.random(6)) + math.floor(math.random(6))); listen(dice_table).

@cheated[priority(5)]
+loaded_dice(Who) <- .feel(anger(Who), 0.9); +rumour(Who, 1); say("Cheat!"); accuse(Who).

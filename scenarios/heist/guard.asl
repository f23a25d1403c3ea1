// A guard is told of no thief. He judges each visitor by what he sees that one do.

emotion suspicion(Who) {
    rate 1 while has_loot(Who).
    rate 0.2 while in_court(Who).
    rate 0.05 while sees(Who) & wary(Who).
    halflife 20s.
    wary(Who) above 0.3 until 0.2.
    wanted(Who) above 0.8 until 0.5.
}

remember sees(_) for 1500ms.
remember close(_) for 1500ms.
remember last_seen(_, _) for 25s.
remember called for 4s.

!keep_watch.

// A fight comes first. Below it he weighs a suspect against a noise, so a pebble draws off only a guard who is unsure.
behavior keep_watch {
    needs spear & lantern.
    persistent.

    execute {
        wanted(Who) & sees(Who)                                             -> !fight(Who).
        [score(S)]   wary(Who) & sees(Who) & emotion(suspicion(Who), S)     -> !challenge(Who).
        [score(S)]   last_seen(Who, Spot) & emotion(suspicion(Who), S)      -> !look_for(Who, Spot).
        [score(0.5)] noise(Noise)                                           -> !look_into(Noise).
        [score(0.1)] round([Post | Rest]) & .concat(Rest, [Post], Next)     -> move_to(Post); look_around; -+round(Next).
    }
}

behavior challenge(Who) {
    init { say("Who goes there?") }
    execute {
        close(Who) -> watch(Who).
        true       -> move_to(Who).
    }
}

// One guard is enough for a noise.
behavior look_into(Noise) {
    claims token(noise(Noise)).
    execute { true -> say("What was that?"); move_to(Noise); look_around; look_around. }
}

// Calling. Whoever has a wanted man before his eyes tells the others who and where.

+spot(Who, X, Y) : wanted(Who) & not called <-
    +called;
    .broadcast(signal, alarm(Who, at(X, Y)));
    shout("Thief! Over here!").

+alarm(Who, Spot) <- +called; .feel(suspicion(Who), 1); -+last_seen(Who, Spot).

// Fighting. Two have a turn, and the others close in and wait for theirs.

behavior fight(Who) {
    execute {
        true       -> !attack(Who).
        close(Who) -> menace(Who).
        true       -> run_to(Who).
    }
}

behavior attack(Who) {
    claims token(attack(Who), 2).
    execute { true -> run_to(Who); strike(Who); fall_back(Who); .done. }
}

// A miss ends the turn.
-!attack(_) <- .wait(500ms).

// Searching. He runs to where the suspect was, and then takes a comrade to the nearest thicket that no other pair has.

-spot(Who, X, Y) : wary(Who) & not spot(Who, _, _) <- -+last_seen(Who, at(X, Y)).

behavior look_for(Who, Spot) {
    execute { true -> run_to(Spot); look_around; !flush_out(Who). }
}

joint flush_out(Who) {
    role Lead.
    role Mate : wary(Who) & not sees(Who).
    needs spear & lantern.
    claims thicket[1s].
    gather 3s.
    until sees(Who).

    execute Lead { using(thicket, T) -> say("Cover me."); move_to(T); .together; poke(T); look_around; .done. }
    execute Mate { using(thicket, T) -> move_to(T); .together; look_around; look_around. }
    terminate success { -last_seen(Who, _) }
}

// Nobody pokes a thicket alone.
-!flush_out(Who) <- look_around; -last_seen(Who, _).

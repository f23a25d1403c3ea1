// The player's thief. He follows the marks that clicks leave, and when none has come for a while he robs the vault by himself.

emotion fear { halflife 25s. hunted above 0.6 until 0.2. }

remember steered for 6s.

!rob.

// He cannot resist a jewel in sight. With smoke up his sleeve he stands his ground until it hurts.
behavior rob {
    persistent.

    execute {
        hurt & has_smoke & exposed_to(_)       -> say("Farewell!"); vanish.
        mark(Mark)                             -> follow(Mark); +steered.
        is_a(Jewel, jewel) & not carrying(_)   -> sneak_to(Jewel); steal(Jewel).
        steered                                -> !stay.
        hunted & has_smoke & exposed_to(Guard) -> parry(Guard).
        carrying(Jewel)                        -> run_to(hideout); stash(Jewel).
        hunted                                 -> !lie_low.
        jewel(Jewel)                           -> sneak_to(Jewel).
    }
}

+!stay <- .sense(cover(Cover, Metres)); if (Metres <= 1) { hide(Cover) } else { crouch }.
-!stay <- crouch.

+!lie_low <- .sense(cover(Cover, _)); run_to(Cover); hide(Cover).
-!lie_low <- run_to(hideout); !lie_low.

+alarm(Who, _) : .my_name(Who) <- .feel(fear, 1).

// The phases that plain HRP has no place for: emergency, switched and terminate.

emotion joy   { rate -0.02. happy above 0.4. }
emotion anger { rate -0.02. angry above 0.4. }
emotion fear  { rate -0.15. frightened above 0.4. }

behavior cut_wood(Wanted) {
    priority 10.
    needs axe.
    until logs(N) & N >= Wanted.
    while daylight.

    execute {
        [sticky, min(D)] tree(T, D) -> move_to(T); chop(T).
        true                        -> move_to(forest); look_around; wander.
    }
    emergency +incoming(Axe) { .feel(fear, 0.8); dodge(Axe) }
    switched                 { whistle }
    terminate success        { .feel(joy, 0.8); cheer }
    terminate failure        { .feel(anger, 0.8); rage }
}

// A plain plan takes only the legs, which leaves the mouth free to whistle.
@errand[priority(20)]
+!drink <- move_to(well); sip(well).

+hit(_) <- say("Ouch!").

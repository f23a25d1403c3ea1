// The object list of Plch's paper, and early failure.
// Every set has a spoon. While somebody else has the only one, dine fails before any action.

emotion joy   { rate -0.03. happy above 0.4. }
emotion anger { rate -0.03. angry above 0.4. }

behavior dine {
    needs fork[30s] & knife[45s] & spoon[60s] | spoon & knife[600s] | spoon[10s].

    execute { true -> move_to(table); eat(table); .done. }
    terminate success { .feel(joy, 0.7) }
}

+!supper <- !dine.
-!supper <-
    .feel(anger, 0.6);
    say("No spoon, no soup.");
    .wait(1s);
    .wait(not unavailable(spoon));
    !supper.

// The mind that every client's tests use. Its body has these actions:
//
//   walk(Ticks)   fixed, legs    succeeds after that many ticks
//   open(Door)    fixed, hands   fails with the reason `locked`
//   hum           open, mouth    lasts until it is cancelled
//   say(Term)     atomic         the tests read what was said
//
// and it answers the query key(K) with key(brass) and key(iron).

emotion cheer { start 0.5. rate 0.01. glad above 0.9. }

// Says: walked, failed(locked), gave_up, found(brass).
+!tour <-
    walk(3);
    say(walked);
    !enter;
    walk(1000000) ||| .wait(200ms);
    .wait(not doing(walk(_)));
    say(gave_up);
    .sense(key(K));
    say(found(K)).

+!enter <- open(door).
-!enter[reason(R)] <- say(failed(R)).

// For faults. Says lap(1), lap(2) and so on, once each if no action is lost or repeated, and lost(Reason) if one fails.
+!laps(N, Ticks) <- for (.range(I, 1, N)) { !lap(Ticks); say(lap(I)) }.

+!lap(Ticks) <- walk(Ticks).
-!lap(Ticks)[reason(R)] <- say(lost(R)); !lap(Ticks).

// Small goals that show one thing each.
+!do(Action) <- Action.
+!remember(Fact) <- +memory(Fact).
+!recall <- .findall(Fact, memory(Fact), Facts); say(Facts).
+!count_things <- .count(thing(_), N); say(things(N)).

+see(X) <- say(sees(X)).
-see(X) <- say(misses(X)).
+knock(X) <- say(heard(X)).
+ping(X)[source(Sender)] <- .send(Sender, tell, pong(X)).

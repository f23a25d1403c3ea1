// Waiting for events and conditions, and what ends a wait.
!go. !other.
+!other <- .wait(100); +sign(1); .wait(100); !!chore(7); .wait(100); -sign(1); .wait(100); +level(1); .wait(50); -+level(5); .wait(100); +late.
+!chore(_).
+!go <- .wait({+sign(N)}); .print(sign, N); .wait("+!chore(C)"); .print(chore); .wait({-sign(_)[source(S)]}); .print(S);
  .wait(level(L) & L > 2); .print(L); .wait(level(M)); .print(M); .wait(nothing, 20, E); if (E >= 20) { .print("timed out") };
  .wait({+late}, 1000, _); .print(late); .at("now +30 ms", {+!ring}); .at("now +60", "+bell"); .wait(150); .stopMAS.
+!ring <- .print(ring).
+bell <- .print(bell).

// Intentions take turns step by step.
!a. !b. !c.
+!a <- .print(a1); !sub(a); .print(a2); +fact(1); .print(a3); +plain; .print(a4); -+plain; .print(a5); ?fact(_); .print(a6).
+!b <- .print(b1); if (true) { .print(b2) } else { .print(no) }; for (.member(X, [3,4])) { .print(b, X) }; .print(b5); !!sub(b); .print(b6); !empty; .print(b7).
+!c <- +n(0); while (n(N) & N < 2) { .print(c, N); -+n(N + 1) }; .print(c2); if (false) { .print(no) } elif (true) { .print(c3) }; X = 1; .print(c4); .wait(300); .stopMAS.
+!sub(W) <- .print(sub, W).
+!empty.
+fact(_) <- .print(fact).

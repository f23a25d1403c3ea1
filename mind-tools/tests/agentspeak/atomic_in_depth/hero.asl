// What an atomic plan holds up, and for how long.
!a. !b.
@[atomic] +!a <- .print(a1); !!c; +e; .print(a2); !sub; .print(a3).
+!sub <- .print(sub1); .print(sub2).
+e <- .print(e).
+!b <- .print(b1); !risky; .print(b2); .print(b3); .wait(100); .stopMAS.
+!c <- .print(c1); .print(c2); .print(c3); .print(c4); .print(c5); .print(c6); .print(c7); .print(c8).
@[atomic] +!risky <- .print(r1); .fail.
-!risky <- .print(h1); .print(h2).

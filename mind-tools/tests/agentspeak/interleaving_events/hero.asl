// Events queue behind each other, and a failure takes its turns.
seen(1). seen(2).
!a. !b.
+seen(N) <- .print(seen, N); .print(again, N).
+!a <- ++x(1); ++x(2); .print(a1); !bad; .print(a2); --x(1); .print(a3); ?t(V); .print(V); !atom; .print(a4).
+!b <- .print(b1); .print(b2); .print(b3); .print(b4); .print(b5); .print(b6); .print(b7); .print(b8); .print(b9); .print(b10); .print(b11); .print(b12); .print(b13); .print(b14); .wait(200); .stopMAS.
+x(N) <- .print(x, N).
-x(N) <- .print(gone, N).
+!bad <- .fail.
-!bad <- .print(handler).
+?t(answer).
@[atomic] +!atom <- .print(i1); !inner; .print(i3).
+!inner <- .print(i2).

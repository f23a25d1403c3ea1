// What is bound after a `-!` plan, and where the intention goes on.
!go.
+!go <- !get(A); .print(A); !half(B, C); .print(B, C); ?asked(D); .print(D); !viavar; .print("after viavar"); !count(3); !deep; +b(1); .print("not here").
+!get(X) <- .fail.
-!get(fallback).
+!half(X, Y) <- X = 1; .fail.
-!half(X, Y) <- Y = 2; if (.ground(X)) { .print(kept) } else { X = 0 }.
+?asked(X) <- .fail.
-?asked(guess).
+!viavar <- G = nothing; !G; .print("rest of viavar").
-!nothing <- .print("no plan").
+!count(0) <- .fail.
+!count(N) <- !count(N - 1); .print("back in ", N).
-!count(N) <- .print("handler ", N).
+!deep <- !mid; .print("deep goes on").
+!mid <- !low; .print("mid goes on").
+!low <- .fail.
-!low <- .print("low handler"); .fail.
-!mid <- .print("mid handler").
+b(_) <- .fail.
-!go <- .print("go handler"); .stopMAS.

amount(0).
rich :- amount(A) & A > 4.
+!earn(N) : amount(A) <- -+amount(A + N); .print(this_ns, " ", A + N); .count(::amount(_), C); .count(amount(_), D); .print(C, D).
+!spend(N) : amount(A) & A >= N.
-!spend(N) <- .print("cannot spend ", N).

remember rumour(_) for 10s.
remember at(_) for 3s.
+at(P) <- .print(P).

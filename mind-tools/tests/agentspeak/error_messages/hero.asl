// What a `-!` plan is told.
!go.
+!go <- for (.range(N, 1, 12)) { !try(N) }; .stopMAS.
+!try(1) <- !missing(1).
+!try(2) <- !picky.
+!try(3) <- ?absent(a).
+!try(4) <- .fail.
+!try(5) <- .fail(error(mine), error_msg("my words")).
+!try(6) <- .member(a, []).
+!try(7) <- .nth(3, [a], _).
+!try(8) <- .wait(never, 10).
+!try(9) <- .fail(extra).
+!try(10) <- X = 1; X > 2.
+!try(11) <- .sort(a, _).
+!try(12) <- Unbound.
+!picky : false.
-!try(N)[error(E), error_msg(M), code(C), code_line(L)] : N < 10 <- .print(N, " ", E, " '", M, "' ", L).
-!try(N)[error(E)] <- .print(N, " ", E).

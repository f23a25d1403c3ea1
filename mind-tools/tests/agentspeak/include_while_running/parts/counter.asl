{ namespace(own, local) }
count(0). own::step(1).
!hello.
+!hello <- .print(hello).
+!bump : count(N) & own::step(S) <- -+count(N + S); -+own::step(S * 10).

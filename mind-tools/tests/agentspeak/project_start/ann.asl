seen(7).
seen(8).
!greet(own).
!show.
+seen(X)[source(S)] <- .print(seen(X), S).
+!greet(X)[source(S)] <- .print(greet(X), S).
+!show : likes(tea) & ~lost(K)[sure] <- .findall(X, seen(X), L); .print(L, K); .stopMAS.

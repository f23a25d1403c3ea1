+tool(T) <- .print(T).
+!show <- .findall(of(T, S), tool(T)[source(S)], L); .print(L); .stopMAS.

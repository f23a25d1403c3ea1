// Later parts of a `for` condition see what earlier passes did.
!go.
+!go <- for (.member(X, [a,b,a,c,b]) & not seen(X)) { +seen(X); .print(X) };
  +sum(0); for (.range(I, 1, 3000) & I mod 1000 < 2 & sum(S)) { -+sum(S + I) }; ?sum(T); .print(T);
  for (.range(J, 2500, 1, -1) & J mod 1024 == 452) { .print(J) }; .stopMAS.

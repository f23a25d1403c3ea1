// After .set_random_seed the numbers are Jason's.
!go.
+!go <- .set_random_seed(42); .random(A); .print(A); .print(math.random, " ", math.random(10));
  .findall(X, .random(X, 2), L); .print(L); .findall(X, .random([a,b,c], X, 6), M); .random([1,2,3,4], Y); .print(M, Y);
  .set_random_seed(-1); .random(B); .print(B); .stopMAS.

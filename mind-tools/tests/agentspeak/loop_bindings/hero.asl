// What loops and branches see and keep.
n(1). n(2).
!go.
+!go <- for (n(X)) { +n(X + 10); Y = X; .print(Y) }; .findall(X, n(X), L); .print(L);
  +m(1); +m(2); for (m(A)) { -m(1); .print(A) };
  if (n(Z)) { W = Z }; .print(Z, W); .queue.create(Q); .queue.add(Q, 1);
  while (.queue.remove(Q, I)) { .print(I); if (I < 3) { .queue.add(Q, I + 1) } };
  +k(0); for (.range(J, 1, 3) & k(K)) { -+k(K + J) }; ?k(Sum); .print(Sum);
  for (.range(B, 1, 1000000)) { if (B == 2) { .print(early); .stopMAS; .wait(1000) } }.

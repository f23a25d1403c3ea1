// An internal action that goes wrong inside a condition only makes it false.
!go.
+!go <- if (.nth(5, [a], _) | true) { .print("the other branch") };
  if (not .member(a, notalist)) { .print("not a member") };
  .findall(X, .member(L, [[1], oops, [2]]) & .nth(0, L, X), Xs); .print(Xs);
  !pick(a); !sum(a); .print(end); .stopMAS.
+!pick(A) : .sort(A, _) <- .print(sorted).
+!pick(_) <- .print("second plan").
+!sum(A) : A + 1 > 0 <- .print(positive).
+!sum(_) <- .print("no number").

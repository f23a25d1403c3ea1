// Annotations on goals, rules, variables and nested terms.
likes(tea)[degree(2), source(ann)]. likes(tea)[source(bob)]. likes(ale)[degree(9)].
fond(X)[level(high)] :- likes(X)[degree(D)] & D > 5.
nested(a[x], [b[y]]).
!go.
+!go <- .findall(S, likes(tea)[source(S)], Ss); .print(Ss); .findall(X, fond(X)[level(high)], A); .findall(L, fond(_)[level(L)], B); .print(A, B);
  .findall(P, P[source(ann)], C); .print(C); .findall(likes(X)[degree(D)], likes(X)[degree(D)], E); .sort(E, F); .print(F);
  !act[mode(fast)]; !act; G = act[mode(slow)]; !G; H = act; !H[mode(odd)];
  ?nested(N, [M]); .print(N, M); if (nested(a, [b])) { .print(subset) }; if (not nested(a[z], _)) { .print("no z") };
  if (a[x] == a[x]) { .print(eq) }; if (a \== a[x]) { .print(ne) }; if (a = a[x]) { .print(fits) }; if (not a[x] = a) { .print("one way") };
  p[a, b, c] = p[First | Others]; .print(First, Others);
  p[b | Rest] = p[a, b, c]; .print(Rest); +likes(ale)[degree(9), hot]; -likes(tea)[source(bob)]; ?likes(tea)[|T]; .print(T); .stopMAS.
+!act[mode(M)] <- .print(M).
+!act[source(S)] <- .print(S).
+likes(ale)[hot] <- .print(hot).
-likes(X)[source(S)] <- .print(X, S).

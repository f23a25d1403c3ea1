// Where arithmetic is worked out, and where it is kept.
n(1 + 2).
fact(0, 1).
fact(N, N * F) :- N > 0 & fact(N - 1, F).
len([], 0).
len([_|T], L + 1) :- len(T, L).
!go.
+!go <- ?n(A); .print(A); ?fact(5, F); .print(F); ?len([a,b,c], L); .print(L); X = Y + 1; Y = 2; .print(X); !inc(1, R); .print(R);
  +m(A * 2); ?m(3 + 3); .print([A + 1, f(A - 1)]); if (2 + 2 = 4 & 1 == 1.0 & "a" < "b" & a < b & 1 < a) { .print(ordered) };
  .print(math.max(1, 2), math.min([3, 1]), math.round(-2.5), math.abs(-3), math.sum([]), .length("abc") + .count(n(_)));
  .print(7 div 2, " ", 7.9 div 2, " ", 2 ** 3 ** 2, " ", 10 - 2 - 3, " ", 2 * -3, " ", 100000 * 100000, " ", 1e19, " ", 0.1 + 0.2, " ", math.sqrt(-1));
  .findall(V * 2, .member(V, [1, 2]), D); .print(D); .concat("n=", A + 1, S); .print(S); .stopMAS.
+!inc(N, N + 1).

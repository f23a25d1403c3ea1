// Sets, queues and maps are shared by whatever refers to them.
fill(_, []).
fill(S, [H|T]) :- .set.add(S, H) & fill(S, T).
!go.
+!go <- .set.create(S); +held(S); ?fill(S, [c,a,b,a]); ?held(T); .set.remove(T, b); .print(S, .length(S));
  .set.copy(S, C); .set.add(C, z); .set.union(S, [1,2]); .set.difference(C, S); .print(S, C, f(C));
  .set.intersection(S, [2,a,q]); .findall(X, .member(X, S), L); .print(L);
  .set.add_all(New, [2,a]); if (New == S) { .print("equal by contents") };
  .queue.create(Q, priority); .queue.add_all(Q, [5,3,8,1,9,2]); .print(Q); .queue.remove(Q, Least); .queue.to_list(Q, QL); .print(Least, QL);
  .queue.create(F); .queue.add(F, b); .queue.add(F, a); .queue.copy(F, G); .queue.remove(F, _); .queue.head(G, H); .print(F, G, H);
  .queue.clear(F); if (not .queue.head(F, _) & .empty(F)) { .print("no head") };
  .map.put(M, k, S); .map.put(M, a, 1); .map.put(M, a, 2); .set.add(S, late); .print(M);
  .map.get(M, none, D, 0); .map.remove(M, a, V); .findall(K, .map.key(M, K), Ks); .print(D, V, Ks, .length(M));
  .stopMAS.

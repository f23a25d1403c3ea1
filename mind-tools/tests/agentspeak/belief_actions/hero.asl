// Beliefs from inside conditions, signals, and annotations as data.
p(1). p(X) :- X = 9.
note(X) :- .asserta(noted(X)).
!go.
+!go <- .asserta(p(0)); .assertz(p(2)); .wait(50); .findall(X, p(X), A); .findall(X, .belief(p(X)), B); .print(A, B);
  ?note(a); ?noted(N); .print(N); .signal({+bell(1)}); .signal("+bell(2)", type_signal); .wait(50); if (not bell(_)) { .print("no belief") };
  .add_annot([a, b[x]], k, C); .add_nested_source(a[source(bob), z], ann, D); .remove_source_annot(D, E); .print(C, D, E);
  .copy_term(f(V, V), f(1, W)); .print(W); +q(1)[a]; +q(1)[b]; ?q(1)[|Rest]; .print(Rest);
  +r(1)[source(x)]; -r(1); ?r(1)[source(S)]; .print(S); -r(_)[source(_)]; .count(r(_), Z); .print(Z);
  +s(1); +s(2); -+s(3); .findall(X, s(X), F); .print(F); +t(1)[k(1)]; -+t(2)[k(2)]; .findall(t(X)[k(K)], t(X)[k(K)], G); .print(G);
  .abolish(p(_)); .count(p(_), H); .print(H); +u(Open); ?u(5); .print(open); -u(7); .count(u(_), I); .print(I);
  P = p(1)[a, b]; P =.. L; .print(L); Q =.. [f, [1], [z]]; .print(Q); a[x, y] = Any[x]; .print(Any); Lit[y] = a[x, y]; .print(Lit); .stopMAS.
-!go[code_line(L)] <- .print(failed, L); .stopMAS.
+p(X) <- .print(added, X).
-p(X) : .ground(X) <- .print(removed, X).
+bell(N)[signal] <- .print(signal, N).
+bell(N)[source(S)] <- .print(bell, N, S).

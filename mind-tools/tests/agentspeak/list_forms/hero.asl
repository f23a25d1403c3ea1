// The less usual forms of the actions on lists.
price(axe, 3). price(saw, 9). price(awl, 1).
!go.
+!go <- .findall(P, .prefix(P, [a,b,c]), A); .findall(P, .suffix(P, [a,b,c]), B); .findall(P, .sublist(P, [a,b,c]), C);
  .print(A); .print(B); .print(C);
  .findall([X,Y], .sublist([X,Y], [1,2,3]), D); .findall(T, .prefix([a|T], [a,b,c]), E); .print(D, E);
  .min(p(N,W), price(W,N), Min); .max(N, price(_,N), Max); .print(Min, " ", Max);
  .delete(1, 3, [a,b,c,d], F); .delete(f(_), [f(1),g,f(2)], G); .delete(0, [1,0], H); .print(F, G, H);
  .sort([c,"b",2,[1],f(a),f(a,b),b,~b,a[x],1.5,[],"a",[0,5],g(0),c], I); .print(I);
  .union([b,a,b], [c,a], J); .difference([c,b,b,a], [a], K); .intersection([c,b,b], [b,c,d], L); .print(J, K, L);
  .findall(N, .range(N, 9, 1, -3), M); .print(M);
  if (not .length(abc, _)) { .print("an atom has no length") };
  if (.empty("") & not .empty(a) & .empty([])) { .print("empty") };
  .eval(E1, price(axe, 3) & 1 < 2); .eval(E2, price(pot, _)); .print(E1, " ", E2);
  .max([[1,2],[1,10],[1,3]], O); .print(O);
  .stopMAS.

// Blocks world: the agent rebuilds twelve blocks into one arrangement after another.
rounds(3000).
moves(0).

on(a, table). on(b, a). on(c, b). on(d, c).
on(e, table). on(f, e). on(g, f). on(h, g).
on(i, table). on(j, i). on(k, j). on(l, k).

// Each tower is listed from its top.
arrangement(0, [[a, e, i], [b, f, j], [c, g, k], [d, h, l]]).
arrangement(1, [[l, k, j, i, h, g], [a, b, c, d, e, f]]).
arrangement(2, [[c, a, k, e], [h, j, b], [f, l, d, i, g]]).
arrangement(3, [[g, b, l, e, j, c, h, a, f, k, d, i]]).
arrangement(4, [[d, c, b, a], [h, g, f, e], [l, k, j, i]]).

clear(table).
clear(X) :- not on(_, X).

tower([X]) :- on(X, table).
tower([X, Y|Rest]) :- on(X, Y) & tower([Y|Rest]).

above(X, Y) :- on(X, Y).
above(X, Y) :- on(X, Z) & above(Z, Y).

!start.

+!start : rounds(N)
   <- for (.range(Round, 1, N)) {
         ?arrangement(Round mod 5, Towers);
         !arrange(Towers);
      }
      ?moves(Moves);
      .findall(X, above(X, h), Above);
      .sort(Above, Sorted);
      .print(Moves, " moves, and above h are ", Sorted);
      .stopMAS.

+!arrange([]).
+!arrange([Tower|Rest]) <- !tower(Tower); !arrange(Rest).

+!tower(Tower) : tower(Tower).
+!tower([X]) <- !on(X, table).
+!tower([X, Y|Rest]) <- !tower([Y|Rest]); !on(X, Y).

+!on(X, Y) : on(X, Y).
+!on(X, Y) <- !clear(X); !clear(Y); !move(X, Y).

+!clear(X) : clear(X).
+!clear(X) : on(Top, X) <- !clear(Top); !move(Top, table).

+!move(X, To) : on(X, From) & moves(N)
   <- -on(X, From);
      +on(X, To);
      -+moves(N + 1).

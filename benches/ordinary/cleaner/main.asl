// A robot sweeps a grid row by row. It empties its bag and charges its battery at the dock.
size(20).
days(120).
dock(0, 0).
capacity(15).

pos(0, 0).
battery(300).
bag(0).
steps(0).
cleaned(0).
visits(0).

bag_full :- bag(N) & capacity(Max) & N >= Max.
battery_low :- battery(B) & pos(X, Y) & dock(DX, DY) & B <= math.abs(X - DX) + math.abs(Y - DY) + 5.
last_in_row(X, Y) :- size(S) & (Y mod 2 == 0 & X == S - 1 | Y mod 2 == 1 & X == 0).

!live(1).

+!live(Day) : days(N) & Day > N
   <- ?steps(S); ?cleaned(C); ?visits(V);
      .print("cleaned ", C, " cells in ", S, " steps, with ", V, " visits to the dock");
      .stopMAS.
+!live(Day)
   <- !scatter(Day);
      !sweep;
      !service;
      !!live(Day + 1).

+!scatter(Day) : size(S)
   <- for (.range(X, 0, S - 1) & .range(Y, 0, S - 1) & (X * 7 + Y * 13 + X * Y + Day) mod 5 == 0) {
         +dirt(X, Y);
      }.

+!sweep : pos(X, Y) & (bag_full | battery_low) <- !service; !go(X, Y); !sweep.
+!sweep : pos(X, Y) & dirt(X, Y) <- !suck(X, Y); !sweep.
+!sweep : pos(X, Y) & last_in_row(X, Y) & size(S) & Y == S - 1.
+!sweep : pos(X, Y) & last_in_row(X, Y) <- !step(0, 1); !sweep.
+!sweep : pos(_, Y) & Y mod 2 == 0 <- !step(1, 0); !sweep.
+!sweep <- !step(-1, 0); !sweep.

+!suck(X, Y) : bag(B) & cleaned(C)
   <- -dirt(X, Y);
      -+bag(B + 1);
      -+cleaned(C + 1).

+!service : dock(X, Y) & visits(V)
   <- !go(X, Y);
      -+bag(0);
      -+battery(300);
      -+visits(V + 1).

+!go(X, Y) : pos(X, Y).
+!go(X, Y) : pos(PX, _) & PX < X <- !step(1, 0); !go(X, Y).
+!go(X, Y) : pos(PX, _) & PX > X <- !step(-1, 0); !go(X, Y).
+!go(X, Y) : pos(_, PY) & PY < Y <- !step(0, 1); !go(X, Y).
+!go(X, Y) <- !step(0, -1); !go(X, Y).

+!step(DX, DY) : pos(X, Y) & battery(B) & steps(S)
   <- -+pos(X + DX, Y + DY);
      -+battery(B - 1);
      -+steps(S + 1).

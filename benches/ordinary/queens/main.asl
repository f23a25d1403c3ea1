// Backtracking over lists: all the ways to place N queens, with Prolog-like rules.
size(10).

numbers(N, N, [N]).
numbers(I, N, [I|Rest]) :- I < N & numbers(I + 1, N, Rest).

pick(X, [X|Rest], Rest).
pick(X, [Y|Rest], [Y|Others]) :- pick(X, Rest, Others).

safe(_, [], _).
safe(Q, [Other|Rest], Distance) :- Q \== Other + Distance & Q \== Other - Distance & safe(Q, Rest, Distance + 1).

place([], Board, Board).
place(Free, Placed, Board) :- pick(Q, Free, Rest) & safe(Q, Placed, 1) & place(Rest, [Q|Placed], Board).

queens(N, Board) :- numbers(1, N, Rows) & place(Rows, [], Board).

!start.

+!start : size(Max)
   <- for (.range(N, 4, Max)) {
         .findall(Board, queens(N, Board), Boards);
         Boards = [First|_];
         .print(N, " queens: ", .length(Boards), " solutions, the first is ", First);
      }
      .stopMAS.

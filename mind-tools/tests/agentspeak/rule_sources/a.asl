wet(grass).
slippery(X) :- wet(X).
muddy(X)[guess] :- wet(X).
soft(X)[source(bob)] :- wet(X).
n::green(X) :- wet(X).
!show.
+!show <-
    +{cold(X) :- wet(X)};
    ?slippery(_)[|A]; .print(A);
    ?muddy(_)[|B]; .print(B);
    ?soft(_)[|C]; .print(C);
    ?cold(_)[source(S)]; .print(S);
    .findall(Q, n::Q, L); .print(L);
    .print(.count(slippery(_)[source(self)]), .count(slippery(_)[source(percept)]), .count(soft(_)[source(self)]));
    .stopMAS.

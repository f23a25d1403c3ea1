// Contract net: the manager announces one task after another, and gives each to the cheapest bidder.
tasks(1500).
contractors(20).
spent(0).

all_answered(Task) :- contractors(N) & .count(propose(Task, _)[source(_)], P) & .count(refuse(Task)[source(_)], R) & P + R == N.

+ready(_) : contractors(N) & .count(ready(_), N) & not started
   <- +started;
      !announce(1).

+!announce(Task) : tasks(N) & Task > N & spent(Total)
   <- .print(N, " tasks cost ", Total);
      .stopMAS.
+!announce(Task)
   <- +open(Task);
      .broadcast(tell, cfp(Task, Task mod 7 + 1)).

@proposal[atomic]
+propose(Task, _) : open(Task) & all_answered(Task) <- -open(Task); !!award(Task).
@refusal[atomic]
+refuse(Task) : open(Task) & all_answered(Task) <- -open(Task); !!award(Task).

+!award(Task)
   <- .findall(offer(Price, Bidder), propose(Task, Price)[source(Bidder)], Offers);
      .min(Offers, offer(_, Winner));
      .abolish(propose(Task, _));
      .abolish(refuse(Task));
      !answer(Task, Offers, Winner).

+!answer(_, [], _).
+!answer(Task, [offer(_, Winner)|Rest], Winner)
   <- .send(Winner, tell, accept_proposal(Task));
      !answer(Task, Rest, Winner).
+!answer(Task, [offer(_, Loser)|Rest], Winner)
   <- .send(Loser, tell, reject_proposal(Task));
      !answer(Task, Rest, Winner).

+done(Task, Price)[source(Contractor)] : spent(Total)
   <- -done(Task, Price)[source(Contractor)];
      -+spent(Total + Price);
      !!announce(Task + 1).

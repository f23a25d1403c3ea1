// Bids for a task unless it is busy, and does it if it wins.
busy(Task) :- id(Id) & (Task + Id) mod 5 == 0.
price(Task, Size, Price) :- id(Id) & Price = Size * (10 + (Task * 13 + Id * 29) mod 41).

!register.

+!register
   <- .my_name(Me);
      .term2string(Me, Name);
      .delete("contractor", Name, Digits);
      .term2string(Id, Digits);
      +id(Id);
      .send(manager, tell, ready(Id)).

+cfp(Task, Size)[source(Manager)] : busy(Task)
   <- -cfp(Task, Size)[source(Manager)];
      .send(Manager, tell, refuse(Task)).
+cfp(Task, Size)[source(Manager)] : price(Task, Size, Price)
   <- -cfp(Task, Size)[source(Manager)];
      +bid(Task, Price);
      .send(Manager, tell, propose(Task, Price)).

+accept_proposal(Task)[source(Manager)] : bid(Task, Price)
   <- -accept_proposal(Task)[source(Manager)];
      -bid(Task, Price);
      .send(Manager, tell, done(Task, Price)).

+reject_proposal(Task)[source(Manager)]
   <- -reject_proposal(Task)[source(Manager)];
      -bid(Task, _).

// Moves money from a buyer to the shop that asks for it.
balance(buyer, 1000000).

+!collect(Payer, Amount)[source(Payee), order(Order)] : balance(Payer, Funds) & Funds >= Amount
   <- !change(Payer, -Amount);
      !change(Payee, Amount);
      .send(Payer, tell, receipt(Order, Amount)[payee(Payee)]).

+!change(Who, Amount) : balance(Who, Old) <- -balance(Who, Old); +balance(Who, Old + Amount).
+!change(Who, Amount) <- +balance(Who, Amount).

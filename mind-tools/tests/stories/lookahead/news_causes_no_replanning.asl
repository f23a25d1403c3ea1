effect buy(X) : coins(C) & price(X, P) & C >= P <- -+coins(C - P).
+!get(X) : price(X, _)   <- move_to(shop); buy(X).
+!get(X) : lends(Who, X) <- move_to(Who); borrow(X).
@[lookahead] +!dinner <- .print("off I go"); !get(herbs); !get(wine); work(stove).

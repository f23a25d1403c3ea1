price(herbs, 4). price(wine, 8). lends(ann, wine).
effect buy(X) : coins(C) & price(X, P) & C >= P <- -+coins(C - P).
+!get(X) : price(X, _)   <- move_to(shop); buy(X).
+!get(X) : lends(Who, X) <- move_to(Who); borrow(X).
@[lookahead, resume] +!dinner <- !get(herbs); !get(wine); work(stove).
@[priority(10)] +wolf <- run_from(wolf).

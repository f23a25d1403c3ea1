effect [cost(D)] move_to(Shop) : far(Shop, D).
+!get(X) : sells(Shop, X) <- move_to(Shop); buy(X).
@[lookahead(cheapest)] +!dinner <- !get(herbs); work(stove).

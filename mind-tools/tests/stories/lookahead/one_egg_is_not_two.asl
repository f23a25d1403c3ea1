effect buy(egg) : eggs(N) & not closed <- -+eggs(N + 1).
effect work(_) : eggs(N) & N > 0 <- -+eggs(N - 1).
+!cook(Dish) <- work(Dish).
+!cook(Dish) <- buy(egg); work(Dish).
@[lookahead] +!dinner <- !cook(omelette); !cook(cake).
-!dinner[reason(no_way)] <- say(sorry).

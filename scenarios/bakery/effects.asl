// What Bea expects of her actions. A cost is in seconds.

walk(From, To, Seconds) :-
    spot(From, X1, Y1) & spot(To, X2, Y2) & Seconds = math.sqrt((X1 - X2) ** 2 + (Y1 - Y2) ** 2) / 2.8.

effect [cost(S)] move_to(To) : at(From) & walk(From, To, S) <- -+at(To).
effect [cost(4)] move_to(To)                                <- -+at(To).

effect [cost(3)] reap(_)    <- +has(grain).
effect [cost(2)] draw(_)    <- +has(water).
effect [cost(2)] split(_)   <- +has(log).
effect [cost(3)] milk(_)    <- +has(milk).
effect [cost(1)] collect(_) <- +has(egg).
effect [cost(2)] pick(_)    <- +has(apples).

effect [cost(2)] buy(Sack) : for_sale(Sack) & coins(C) & C >= 3 <- -for_sale(Sack); -+coins(C - 3); +has(flour).

effect [cost(3)]  grind(Mill) : has(grain) & not broken(Mill) <- -has(grain); +has(flour).
effect [cost(12)] pound(_)    : has(grain)                    <- -has(grain); +has(flour).
effect [cost(3)]  saw(_)      : has(log)                      <- -has(log); +has(plank).
effect [cost(4)]  mend(Mill)  : has(plank)                    <- -has(plank); -broken(Mill).
effect [cost(1)]  stoke(Oven) : has(log)                      <- -has(log); +hot(Oven).
effect [cost(3)]  churn(_)    : has(milk)                     <- -has(milk); +has(butter).

effect [cost(3)] stew(_)  : has(apples) & has(water)          <- -has(apples); -has(water); +has(filling).
effect [cost(3)] knead(_) : has(flour) & has(water)           <- -has(flour); -has(water); +has(dough).
effect [cost(3)] roll(_)  : has(flour) & has(butter)          <- -has(flour); -has(butter); +has(pastry).
effect [cost(3)] whisk(_) : has(flour) & has(egg) & has(milk) <- -has(flour); -has(egg); -has(milk); +has(batter).

effect [cost(4)] bake_loaf(Oven) : hot(Oven) & has(dough)  <- -hot(Oven); -has(dough); +has(loaf).
effect [cost(4)] bake_cake(Oven) : hot(Oven) & has(batter) <- -hot(Oven); -has(batter); +has(cake).
effect [cost(4)] bake_pie(Oven)  : hot(Oven) & has(pastry) & has(filling) <-
    -hot(Oven); -has(pastry); -has(filling); +has(pie).

// She counts on no money before she has it.
effect sell_loaf(_) : has(loaf) <- -has(loaf).
effect sell_pie(_)  : has(pie)  <- -has(pie).
effect sell_cake(_) : has(cake) <- -has(cake).

!dinner.

@[lookahead] +!dinner <- !get(shop); !get(well); say(done); !cook.

+!get(Place) <- move_to(Place); haggle(Place).
+!cook <- !get(stove); move_to(well).

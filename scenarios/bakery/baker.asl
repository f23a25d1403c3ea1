// Bea bakes two wares at a time, by the way that takes least time. Nothing here says what to do when the mill breaks
// or the sack is gone: she finds that out from what her actions do.

{ include("effects.asl") }

+!live([A, B, C]) : not on_show(A) & not on_show(B) <- !batch(A, B); !live([C, A, B]).
+!live([A, B, C])                                   <- rest; !live([B, C, A]).

// No belief shows why she stumbled, so that is an ordinary failure. She thinks again, from what she has made so far.
-!live(Menu) <- .wait(1s); !live(Menu).

@[lookahead(cheapest)]
+!batch(A, B) <- !get(A); !get(B); !sell(A); !sell(B).

+!get(Thing) : has(Thing).

+!get(grain)  <- !go(field); reap(field).
+!get(water)  <- !go(well); draw(well).
+!get(log)    <- !go(woodpile); split(woodpile).
+!get(milk)   <- !go(cow); milk(cow).
+!get(egg)    <- !go(hen); collect(hen).
+!get(apples) <- !go(orchard); pick(orchard).

+!get(flour) : for_sale(Sack) <- !go(market); buy(Sack).
+!get(flour)                  <- !get(grain); !go(mill); grind(mill).
+!get(flour) : broken(mill)   <- !get(plank); !get(grain); !go(mill); mend(mill); grind(mill).
+!get(flour)                  <- !get(grain); !go(quern); pound(quern).

+!get(plank)   <- !get(log); !go(trestle); saw(trestle).
+!get(butter)  <- !get(milk); !go(tub); churn(tub).
+!get(filling) <- !get(apples); !get(water); !go(pot); stew(pot).
+!get(dough)   <- !get(flour); !get(water); !go(table); knead(table).
+!get(pastry)  <- !get(flour); !get(butter); !go(table); roll(table).
+!get(batter)  <- !get(flour); !get(egg); !get(milk); !go(table); whisk(table).
+!get(loaf)    <- !get(dough); !heat; bake_loaf(oven).
+!get(pie)     <- !get(pastry); !get(filling); !heat; bake_pie(oven).
+!get(cake)    <- !get(batter); !heat; bake_cake(oven).

+!heat : hot(oven) <- !go(oven).
+!heat             <- !get(log); !go(oven); stoke(oven).

+!sell(loaf) <- !go(till); sell_loaf(till).
+!sell(pie)  <- !go(till); sell_pie(till).
+!sell(cake) <- !go(till); sell_cake(till).

+!go(Place) : at(Place).
+!go(Place) <- move_to(Place).

+broken(mill) <- say("There goes the mill!").
-for_sale(_) : doing(move_to(market)) <- say("Rolf! That was the last.").

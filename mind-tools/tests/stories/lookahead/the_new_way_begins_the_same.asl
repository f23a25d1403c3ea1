effect buy(X) : stocked(X).
+!get(spice) <- move_to(shop); buy(pepper).
+!get(spice) <- move_to(shop); buy(ginger).
+!get(spice) <- move_to(ann); borrow(cloves).
@[lookahead] +!dinner <- work(table); !get(spice); work(stove).

+go(P) <- move_to(P).
+!rest <- !lie_down; say(ah).
+!lie_down : sunny <- move_to(lawn).
+!lie_down <- move_to(kennel).

+go(P) <- move_to(P).
+food(F) : hungry <- !dine(F).
+!dine(F) <- move_to(F).
+toy(T) : not busy <- +busy; move_to(T).

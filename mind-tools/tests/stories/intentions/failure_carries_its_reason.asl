+!dine(F) <- move_to(F); eat(F).
-!dine(F)[reason(gone), error(action_failed)] <- say(where_is(F)).
+!walk <- move_to(gate).

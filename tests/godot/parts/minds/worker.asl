// Uses only the actions of the ready-made parts, and the library's plans for objects.

behavior cut {
    needs axe[60s].
    execute { true -> move_to(oak); .done. }
}

behavior lunch {
    needs offering(food).
    execute { true -> move_to(oak); .done. }
}

+!go(Where) <- move_to(Where).
+!flee(Whom) <- run_from(Whom).
+!take(Object) <- pick_up(Object).
+!grab(Object) <- move_to(Object); pick_up(Object).
+!hold(Object) <- pick_up(Object); wield(Object).
+!look <- look_around.
+!measure(Object) <- .sense(distance(Object, D)); .print(Object, " ", D).
+!nearest <- .sense(distance(Object, _)); .print(Object).

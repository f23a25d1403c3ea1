// The goals through which behaviors get and return objects. A program's own plans for them are tried first.

// For a need, the engine ends the search once it knows of an object that will do.
+!search(_)[needed] <- wander.
+!search(Class) <: is_a(_, Class) <- wander.

+!fetch(Object) <- move_to(Object); pick_up(Object).

+!wield(Object) <- wield(Object).

+!stow(Object) <- stow(Object).

+!put_back(Object) : taken_from(Object, Place) <- move_to(Place); put_down(Object).
+!put_back(Object) <- put_down(Object).

+!walk(P) <- move_to(P).
-!walk(P)[reason(preempted)] <- !walk(P).

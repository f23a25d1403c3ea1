!tend.

+!tend <- move_to(roses); water(roses).

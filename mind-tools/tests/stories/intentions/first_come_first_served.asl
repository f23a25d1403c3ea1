+go(P) <- move_to(P).
@urgent[priority(5)] +hurry(P) <- move_to(P).
@stroll[priority(-5)] +stroll(P) <- move_to(P).

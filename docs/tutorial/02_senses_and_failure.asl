+dry(Plant) <- !tend(Plant).

+!tend(Plant) <- move_to(Plant); water(Plant).
-!tend(_)[reason(Why)] <- say(Why).

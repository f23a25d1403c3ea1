emotion tired { rate 0.01. weary above 0.5. }
+!deliver <- move_to(mill); move_to(inn); give(sack).
+rain <- say(brr).

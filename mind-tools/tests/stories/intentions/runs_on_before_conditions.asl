emotion hunger { start 0.9. hungry above 0.5. }
@dine[maintain(food(F))]
+food(F) <- eat(F); .feel(hunger, -0.5); say(more).

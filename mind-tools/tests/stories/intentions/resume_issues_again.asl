@walk[resume] +!walk <- !leg(gate); say(there).
+!leg(P) <- move_to(P).
@flee[priority(50)] +barked_at(D) <- run_from(D).

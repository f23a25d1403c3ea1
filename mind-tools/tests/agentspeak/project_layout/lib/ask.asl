+!ask(N) <- .send(N, askOne, kind(_), kind(K)); .print(N, " is ", K).

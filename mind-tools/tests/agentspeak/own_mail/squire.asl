own(1). relay(5)[source(bard)].
+!kqml_received(From, shout, What, _) <- .print(From, " shouts ", What).
+!kqml_received(_, tell, secret(_), _) <- .print("not listening").
+!kqml_received(From, askOne, riddle(_), Id) <- .send(From, tell, riddle(42), Id).
+!trick <- .print(trick).
+!other <- .print(other).
+?sum(N, N + N).

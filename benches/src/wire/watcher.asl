+ping(N) <- pong(N).
+spot(Object, Distance, Bearing) <- -+see(Object, Distance, Bearing).

// So that the benchmark can check what is believed at its end.
+tell <- for (see(Object, Distance, Bearing)) { say(see(Object, Distance, Bearing)) }.

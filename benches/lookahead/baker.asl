// Bakes loaves, one action for each.

effect bake(N) : flour(_) & loaves(N) <- -+loaves(N + 1).

!day.

@[lookahead] +!day <- !loaf(0).

+!loaf(200).
+!loaf(N) : flour(_) & loaves(N) <- bake(N); !loaf(N + 1).

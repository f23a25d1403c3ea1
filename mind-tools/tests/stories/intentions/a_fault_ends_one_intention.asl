+!sum(X) <- Y = X + 1; say(Y).
+friend(_) <- wag.

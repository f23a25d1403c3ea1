@greet[maintain(not angry)]
+!greet <- wag.
-!greet[reason(R)] <- say(R).

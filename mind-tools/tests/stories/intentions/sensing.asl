+!look <- .sense(near(X, food)); move_to(X).
-!look[reason(R)] <- say(R).
+!count <- .sense(near(_, _), All); .length(All, N); say(N).

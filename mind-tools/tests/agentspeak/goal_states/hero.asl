// Every state of a goal.
!go.
+!go <- !!g(ok); .wait(100); !!g(bad); .wait(100); !!g(rescued); .wait(100); !!g(slow); .wait(50); .suspend(g(slow)); .wait(50); .resume(g(slow)); .wait(50); .drop_intention(g(slow)); .wait(50); !!g(slow); .wait(50); .succeed_goal(g(slow)); .wait(50); !!g(none); .wait(50); .stopMAS.
+!g(ok) <- X = 1.
+!g(bad) <- .fail.
+!g(rescued) <- .fail.
+!g(slow) <- .wait(5000).
-!g(rescued) <- X = 1.
^!g(W)[state(S)] <- .print(W, " ", S).

// The first goal that `.resume` matches binds its pattern, so goals can queue.
!go.
+!go <- for (.range(I, 1, 4)) { !!job(I) }; .wait(600); .count(did(_), N); .print(N); .stopMAS.
+!job(I) : not .intend(job(_)) <- .wait(30); +did(I); !!next.
+!job(I) <- .suspend; !!job(I).
+!next <- .resume(job(_)).

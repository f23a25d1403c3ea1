// hard_deadline fails a goal that takes too long.
!go.
+!go <- !work(10)[hard_deadline(200)]; .print(first); !work(2000)[hard_deadline(300)]; .print(second); .stopMAS.
+!work(T) <- .wait(T); .print(done, T).
-!work(T)[error(E)] <- .print(E, T).

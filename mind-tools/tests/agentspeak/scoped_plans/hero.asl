// Sub-plans, goal conditions and forks together.
!go.
+!go <- !!poke; !guard(gate); .print(relieved); !f(R); .print(R); !g; +noise(3); .wait(50); !h; .wait(100); .stopMAS.
+!poke <- .wait(100); ++noise(1); .wait(100); ++noise(2).
+!guard(P) <: false <- !look; .print(waiting). {
  +!look <- .print("looking at ", P); .fail.
  -!look <- .print("inner handler").
  +noise(1) <- .print(noise, P).
  +noise(2) <- .done.
}
+noise(N) <- .print(outer, N).
+!f(R) <- (.wait(50); R = slow) ||| (R = fast).
+!g <- (X = 1; .wait(20)) |&| (Y = 2; .wait(60)); if (.ground(Y)) { .print(y) }.
+!h <- (.wait(20); .fail) ||| (.wait(60); .print(survivor)); .print(joined).
-!h <- .print("h failed").

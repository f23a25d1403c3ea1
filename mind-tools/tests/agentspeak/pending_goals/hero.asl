// Goals that have no intention yet can be failed and suspended.
!go.
@[atomic] +!first <- !!a; !!b; !!c; .fail_goal(a); .suspend(b); .succeed_goal(c); if (.desire(b) & not .intend(b)) { .print("b is desired") }.
+!go <- !first; .wait(100); .print(resuming); .resume(b); .wait(100); !!slow; .wait(50); .suspended(slow, R); R =.. [F, _, As]; .print(F, As);
  .suspend(slow); if (not .intend(slow) & .desire(slow)) { .print("suspended is not intended") }; .resume(slow);
  .intend(slow, Id); .intention(Id, State); State =.. [Name, _, _]; .print(Name); !!later; .wait(50); .drop_future_intention(a); .wait(300);
  !outer; .print(end); .stopMAS.
+!a <- .print(a).
-!a <- .print("a failed").
+!b <- .print(b).
+!c <- .print(c).
+!slow <- .wait(5000).
+!later <- .wait(100); .print(later); !a.
+!outer <- !inner; .print(unreached).
+!inner <- .intention(_, _, [im(_, {+!Me[_|_]}, _, _), im(_, {+!Up[_|_]}, {!Step; _}, _) | _], current); .print(Me, " ", Up, " ", Step); .done(outer).

// Plans are terms that can be taken apart, added and removed.
!go.
@first[tag(1)] +!act(1) : ready <- .print(one); .print(uno).
@second +!act(N) <- .print(other, N).
+!go <- .plan_label(P, first); P = {@L +!H : C <- B}; _[tag(T)] = L; .print(H, " ", C, " ", T);
  B = {First; Rest}; Rest; First; B;
  .plan_label({@_ +!_ : C2 <- _}, second); .print(C2);
  .relevant_plans({+!act(2)}, Ps); .length(Ps, NP); .print(NP);
  .add_plan({@third +!act(3) <- .print(three)}, self, begin); .add_plan({+!act(3) <- .print(three)}); !act(3);
  .relevant_plans({+!act(_)}, Qs); .length(Qs, NQ); .print(NQ);
  .remove_plan(third); !act(3); .remove_plan(nothing);
  .add_plan("+!text(X) <- .print(\"text \", X)."); !text(1);
  Goal = made(4); Body = {.print(built); !act(9)}; .add_plan({+!Goal <- Body}); !made(4);
  Step = {+mark(1)}; Step; ?mark(M); .print(M);
  +{ big(X) :- X > 2 }; ?big(3); .relevant_rules(big(_), Rs); .length(Rs, NR); .print(NR); -{ big(X) :- X > 2 };
  if (not big(3)) { .print("rule gone") };
  .print({a; !b(1); ?c; -+d(2)}, {+!g : a & not b <- x}, {+b}, {-!g});
  .stopMAS.

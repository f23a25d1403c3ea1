// The directives for declarative goals.
!go.
+!go <- !open(door); .print(opened); !open(door); !lit; .print(lit); !!dine; .wait(150); +famine; -famine; .wait(100); -warm; .wait(100); .stopMAS.
{ begin ebdg(open(D)) }
+!open(D) <- .print(push).
+!open(D) <- .print(pull); +open(D); .print(after).
{ end }
tries(0).
{ begin bc(lit) }
+!lit : tries(N) <- .print(strike, N); -+tries(N + 1); if (N == 2) { +lit }.
{ end }
+!dine <- !fed; .print("gave up").
{ begin rc(fed, famine) }
+!fed <- .print(forage); .wait(1000).
{ end }
{ begin mg(warm) }
+!warm <- .print(stoke); +warm.
{ end }

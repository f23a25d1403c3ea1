// Loops, branches and forks cost as many turns as in Jason.
!tick(1). !work.
+!tick(_) <- .print(1); .print(2); .print(3); .print(4); .print(5); .print(6); .print(7); .print(8); .print(9); .print(10); .print(11); .print(12); .print(13); .print(14); .print(15); .print(16); .print(17); .print(18); .print(19); .print(20); .print(21); .print(22); .print(23); .print(24); .print(25); .print(26); .print(27); .print(28); .wait(200); .stopMAS.
+!work <- for (.member(X, [a,b])) { .print(X) }; .print(after_for); for (false) { .print(no) }; .print(after_empty);
  +w; while (w) { -w }; .print(after_while); if (false) { .print(no) } elif (false) { .print(no) } else { .print(otherwise) };
  (.print(left) |&| .print(right)); .print(joined).

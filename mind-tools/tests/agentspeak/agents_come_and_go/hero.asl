// Agents are created, found in the directory, cloned and killed.
!go.
+!go <- .df_subscribe(smith); .create_agent(tom, "parts/smith.asl"); .wait(300); .create_agent(tom, "parts/smith.asl"); .wait(300);
  .df_search(smith, L); .sort(L, S); .print(S); .create_agent(Helper); .print(Helper);
  .send(Helper, tellHow, "+!hi <- .print(hi)."); .wait(100); .send(Helper, achieve, hi); .wait(100);
  .send(tom, achieve, retire); .wait(100); .df_search(smith, M); .print(M);
  .kill_agent(tom_1, 100); .wait(300); .all_names(All); if (not .member(tom_1, All)) { .print(gone) };
  if (.ground(a)) { .clone("twin") }; .all_names(Now); if (.member(twin, Now)) { .print(cloned) }; !kill(nobody); .stopMAS.
+!kill(W) <- .kill_agent(W).
-!kill(_)[error(E)] <- .print(E).
+provider(Who, What)[source(S)] <- .print(Who, " is a ", What, " says ", S).

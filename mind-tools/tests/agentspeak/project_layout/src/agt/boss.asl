{ include("count.asl") }
!start.
+!start <-
    .create_agent(late, "temp.asl");
    .include("ask.asl");
    .wait(300);
    !count(Names);
    for (.member(N, Names) & N \== boss) { !ask(N) };
    .stopMAS.

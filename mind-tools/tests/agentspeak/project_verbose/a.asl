!draw.
+!draw <- .print("#"); .print("#", 1); .println; .log(info, hidden); .println(x); .printf("%.1f", 2); .stopMAS.

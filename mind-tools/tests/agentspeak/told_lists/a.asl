!tell.
+!tell <-
    .send(b, tell, [tool(saw), Unknown, tool(Which), 3, "text", [tool(file)], tool(axe)[sharp]]);
    .wait(200);
    .send(b, achieve, show).

+!call <- .send(bob, achieve, come(gate)).
+goal_ended(G, How)[source(Who)] <- .send(player, tell, heard(Who, G, How)).
+!come(P)[source(S)] <- move_to(P); say(here(S)).

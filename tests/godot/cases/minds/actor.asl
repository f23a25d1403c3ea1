emotion cheer { start 0.5. rate 0.01. glad above 0.9. }

+!do(Action) <- Action.
+!remember(Fact) <- +memory(Fact).
+!recall <- .findall(Fact, memory(Fact), Facts); say(Facts).
+!errand <- say(leaving); walk(20); say(back).
+!between(Action) <- say(before); Action; say(after).
+!unlock <- .sense(key(K), Keys); say(Keys).
+!look <- .sense(see(X)); say(found(X)).
+!tell(Name, Fact) <- .send(Name, tell, Fact).

+see(X) <- say(sees(X)).
-see(X) <- say(misses(X)).
+knock(X) <- say(heard(X)).
+ping(X)[source(Sender)] <- .send(Sender, tell, pong(X)).

behavior idle { execute { glad -> say(hooray). true -> hum. } }
behavior greet { persistent. execute { memory(Name) -> say(hello(Name)). } }

// A program can deal with its mail itself, and leave the rest to the defaults.
!go.
+!go <- .send(squire, shout, hey); .wait(100); .send(squire, tell, secret(1)); .send(squire, tell, open(1)); .wait(100);
  .send(squire, askOne, riddle(_), A); .print(A); .send(squire, askOne, open(_), B); .print(B); .send(squire, askOne, secret(_), C); .print(C);
  .send(squire, askHow, {+!trick}, Plans); .add_plan(Plans); !trick; .send(squire, askHow, {+!other}); .wait(100); !other;
  .send([squire], askAll, open(_), D); .print(D); .send(squire, askOne, sum(2, _), E); .print(E); .send(squire, askOne, relay(_), F); .print(F);
  .send(squire, askOne, own(_)); .wait(100); ?own(O)[source(S)]; .print(O, S); .stopMAS.

emotion fear { start 1. rate -0.1. }
+!hide <- .wait(emotion(fear, F) & F < 0.75); say(brave).

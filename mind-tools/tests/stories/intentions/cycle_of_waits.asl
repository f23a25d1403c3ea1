+!elder <- .start(wag); .wait(go); whistle.
+!younger <- .start(whistle); .wait(go); wag.
-!younger[reason(R)] <- +lost(R).

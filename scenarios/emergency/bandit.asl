!ambush.

+!ambush <- .wait(6s); hurl(ulf); run_from(ulf).
-!ambush <- .wait(500ms); hurl(ulf).

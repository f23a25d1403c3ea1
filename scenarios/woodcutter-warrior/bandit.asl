// A bandit knows one thing.

!raid.

+!raid <- threaten(ulf); !raid.
-!raid <- .wait(500ms); !raid.

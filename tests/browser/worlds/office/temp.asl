!linger.

+!linger <- .wait(home_time).

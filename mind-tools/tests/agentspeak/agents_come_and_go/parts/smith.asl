!start.
+!start <- .df_register(smith).
+!retire <- .df_deregister(smith).

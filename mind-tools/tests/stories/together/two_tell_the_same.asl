remember rumour for 10s.
-rumour <-  +forgotten.

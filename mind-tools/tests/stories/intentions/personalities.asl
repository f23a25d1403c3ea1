emotion hunger { start 0.2. rate 0.1. hungry above 0.6 until 0.3. starving above 0.9. }
emotion aggression { rate 0.5 while starving. rate -0.1. aggressive above 0.5. calm below 0.1. }
+aggressive : name(N) <- say(grr(N)).
+storm <- wag.

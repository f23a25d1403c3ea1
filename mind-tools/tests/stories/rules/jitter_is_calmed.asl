emotion tiredness { start 0.5. tired above 0.6 until 0.3. }
+strain(X) <- .feel(tiredness, X).
behavior day { execute { tired -> whistle. true -> wander. } }

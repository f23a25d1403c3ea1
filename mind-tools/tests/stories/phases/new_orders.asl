behavior job(P) { execute { true -> move_to(P); .done. } switch_out { say(later(P)) } }
+!swap <- .prioritise(job(a), 30).

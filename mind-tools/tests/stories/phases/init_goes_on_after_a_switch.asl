behavior cut { init { say(one); move_to(oak) } execute { true -> chop(oak). } }
@errand[priority(20)] +called(P) <- move_to(P).

behavior cut { execute { true -> chop(oak). } switched { whistle } }
@errand[priority(20)] +called(P) <- move_to(P); say(here); move_to(home).

behavior outer { until done. execute { true -> !inner. } switch_in { say(never) } terminate { say(outer) } }
behavior inner { execute { true -> chop(oak). } switched { whistle } terminate { say(inner) } }
@errand[priority(20)] +called(P) <- move_to(P).

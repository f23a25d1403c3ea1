behavior dawdle { deadline 1s. execute { true -> chop(oak). } switch_out { wander } terminate { whistle } }
@errand[priority(20)] +called(P) <- move_to(P).

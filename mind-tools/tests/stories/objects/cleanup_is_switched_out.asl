behavior cut { needs axe. execute { true -> chop(oak); .done. } }
@errand[priority(20)] +called(P) <- move_to(P).

remember rumour(_, _) for 10min.

+saw(Deed) <- +rumour(Deed, 1).

+meets(Other) <-
    for (rumour(Deed, Weight)[source(From)] & From \== Other & Weight > 0.25) {
        .send(Other, tell, rumour(Deed, Weight / 2))
    }.

shuns(Who) :- rumour(cheated(Who), Weight) & Weight >= 0.5.

// Guests stroll past the guards all night, but keep out of the court.

remember uproar for 6s.

sight(at(7, 7.5)). sight(at(16, 7.5)). sight(at(8.5, 15)). sight(at(14.5, 14)). sight(at(21, 24)). sight(at(33, 20)).

!stroll.

behavior stroll {
    persistent.
    weighted.

    execute {
        uproar                -> cower.
        [score(1)] sight(Spot) -> move_to(Spot); admire.
    }
}

+alarm(_, _) <- +uproar.

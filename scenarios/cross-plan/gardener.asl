// Cross-plan preparation. The two behaviors know nothing of each other,
// yet the first takes along what the second, waiting its turn, will need.

behavior sow_beds {
    priority 30.
    needs seeds.
    until not bare(_).

    execute { bare(Bed) -> move_to(Bed); sow(Bed). }
}

behavior trim_shrubs {
    priority 10.
    needs shears.
    until not shaggy(_).

    execute { shaggy(Shrub) -> move_to(Shrub); trim(Shrub). }
}

// Tools are kept in the shed, so that is where a search begins.
+!search(_) <- move_to(shed); wander.

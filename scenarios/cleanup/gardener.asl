// Cleanup up the hierarchy. dig_over ends three times, and each time it could take its spade back.
// sow_garden may want it again, so it keeps the spade and puts it back at its own end.

behavior sow_garden {
    needs seeds.
    until not hard(_) & not dug(_).

    execute {
        dug(Bed)  -> move_to(Bed); sow(Bed).
        hard(Bed) -> !dig_over(Bed).
    }
}

behavior dig_over(Bed) {
    needs spade.
    until dug(Bed).

    execute { true -> move_to(Bed); dig(Bed). }
}

// Tools are kept in the shed, so that is where a search begins.
+!search(_) <- move_to(shed); wander.

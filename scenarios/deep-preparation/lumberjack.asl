// Plch's second scenario: deep preparation.
// Nothing here says to take the whetstone along. It follows from cut_wood linking to sharpen.

behavior cut_wood {
    needs axe.
    until enough_wood.

    execute {
        blunt(Axe)                  -> !sharpen(Axe).
        [sticky, min(D)] tree(T, D) -> move_to(T); chop(T).
        true                        -> move_to(forest); look_around; wander.
    }
}

behavior sharpen(Axe) {
    needs whetstone.
    until not blunt(Axe).

    execute { true -> hone(Axe). }
}

// Tools are kept in the shed, so that is where a search begins.
+!search(_) <- move_to(shed); wander.

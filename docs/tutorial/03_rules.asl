!garden.

behavior garden {
    until evening.
    execute {
        [max(Thirst)] dry(Plant, Thirst) -> move_to(Plant); water(Plant).
        true                             -> wander.
    }
}

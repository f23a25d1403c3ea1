!garden.

behavior garden {
    needs can.
    until evening.
    execute { dry(Plant) -> water(Plant). true -> wander. }
}

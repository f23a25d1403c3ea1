behavior garden {
    needs can.
    until evening.
    execute { overgrown(Hedge) -> !clip(Hedge). dry(Plant) -> water(Plant). }
}

behavior clip(Hedge) {
    needs shears.
    until not overgrown(Hedge).
    execute { true -> trim(Hedge). }
}

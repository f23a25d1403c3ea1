emotion fear { rate -0.01. shaken above 0.7 until 0.2. }

!garden.

behavior garden {
    while not shaken.
    execute { true -> water(roses). }
    emergency +wasp(W) { run_from(W); .feel(fear, 0.4) }
    terminate failure  { say(enough) }
}

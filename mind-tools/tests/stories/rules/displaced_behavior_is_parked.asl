behavior day { execute { enemy(E) -> !fight(E). work -> !cut_wood. true -> wander. } }
behavior fight(E) { until not enemy(E). execute { true -> strike(E). } }
behavior cut_wood {
    init { say(start) }
    execute { true -> chop(oak). }
    switch_out { say(later) }
    switch_out to fight { say(to_arms) }
    switch_in from fight(E) { say(bye(E)) }
    terminate dropped { say(oh_well) }
}

behavior work {
    execute {
        [cooldown(3s)] chatty -> say(hello).
        [timeout(1s)] tree(T) -> chop(T).
        true -> wander.
    }
}

!live.
behavior live {
    execute {
        [cooldown(1min)] true -> !dine.
        true                  -> wander.
    }
}
behavior dine { claims seat[2s]. execute { true -> idle. } terminate success { say(thanks) } }
-!dine.

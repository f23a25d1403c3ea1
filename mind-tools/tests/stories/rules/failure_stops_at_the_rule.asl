behavior day { execute { true -> !chore. true -> wander. } }
behavior chore { execute { true -> chop(oak). } terminate failure { say(drat) } }
-!day <- say(never).

// As chat.asl, but only with somebody of the same or the next block.

!live.

behavior live {
    persistent.
    execute {
        true -> stroll; !chat.
        true -> queue.
    }
}

joint chat {
    role Teller.
    role Hearer : near(Teller).
    execute Teller { true -> approach(Hearer); .together; talk(Hearer); .together; .done. }
    execute Hearer { true -> .together; talk(Teller); .together; .done. }
}

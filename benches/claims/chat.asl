// People chat with whoever is free.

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
    role Hearer.
    execute Teller { true -> approach(Hearer); .together; talk(Hearer); .together; .done. }
    execute Hearer { true -> .together; talk(Teller); .together; .done. }
}

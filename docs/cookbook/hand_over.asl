joint hand_over(Item, Taker) : carrying(Item) {
    role Giver.
    role Taker : not carrying(_).
    gather 30s.
    execute Giver { true -> move_to(Taker); .together; give(Item, Taker); .together; .done. }
    execute Taker { true -> .together; take(Item, Giver); .together; .done. }
    terminate Taker success { say("Thanks.") }
}

// Rolf bakes too, and has no flour but the market's. He does not think ahead.

emotion want { start 0.6. rate 0.007. short_of_flour above 0.5. }

!live.

behavior live {
    persistent.

    execute {
        [sticky] carrying(Sack)         -> say("Mine!"); move_to(lodge); use_up(Sack); .feel(want, -1).
        short_of_flour & for_sale(Sack) -> move_to(market); snatch(Sack).
        true                            -> move_to(lodge); rest.
    }
}

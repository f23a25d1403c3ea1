behavior dine {
    claims seat[2min].
    until fed.
    execute { using(seat, S) -> move_to(S); sit(S). }
}
-!dine[reason(unavailable(seat))] <- say("I'll eat elsewhere.").

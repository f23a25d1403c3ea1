emotion anger(Who) { halflife 4s. grudge(Who) above 0.5 until 0.2. }

is_a(stool, seat).
!live.

behavior live {
    persistent.
    execute {
        [score(0.9)] true -> !dine.
        [score(0.7)] true -> !chat.
        [score(0.4)] true -> doze.
        [score(0.1)] true -> hum.
    }
}

behavior dine {
    persistent.
    claims seat.
    execute { true -> doze. }
}

joint chat {
    persistent.
    role Host.
    role Mate : chatty.
    gather 60min.
    execute { true -> hum. }
}

+!resent(Who) <- .feel(anger(Who), 0.9).

// The mind of the shared case `together`. It has the porter's body.

emotion anger(Who) { halflife 100ms. grudge(Who) above 0.3. }

is_a(stool, seat).

+jostled_by(Who) <- .feel(anger(Who), 0.8).

behavior sit {
    claims seat.
    execute { using(seat, _) -> hum. }
}

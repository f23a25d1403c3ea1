+go(P) <- move_to(P); +arrived.
@deal[atomic] +!deal <- move_to(market); +dealt.
+ping <- +pong.

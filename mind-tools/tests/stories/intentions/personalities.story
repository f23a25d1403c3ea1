# One program and two personalities. The first rate that applies is used.
mind personalities.asl
body ../yard.body
agent rex
personality hunger.start 0.85; aggression.aggressive 0.2
belief name(rex)
agent fido
personality hunger.rate 0

rex: believes hungry & not starving & calm
wait 600ms
rex: believes starving & not aggressive
wait 500ms
rex: do say(grr(rex))
rex: believes not calm & emotion(aggression, A) & A > 0.2
fido: believes emotion(hunger, 0.2)
all: event storm
rex: expect start wag
fido: expect start wag

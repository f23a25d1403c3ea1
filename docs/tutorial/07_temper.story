mind 07_temper.asl
body gardener.body
agent greta
agent timid
personality fear.shaken 0.3

greta: expect start water(roses)
timid: expect start water(roses)
all: event wasp(w1)
greta: expect cancel water(roses)
greta: do run_from(w1)
greta: expect start water(roses)
timid: expect cancel water(roses)
timid: do run_from(w1)
timid: do say(enough)

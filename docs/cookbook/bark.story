mind bark.asl
body npc.body
agent ada
agent ben

# Both see him, and one speaks.
all: event intruder
ada: expect start say("Halt!")
quiet
ada: succeed say("Halt!")

# Three barks use up three lines, whoever says them.
ben: event intruder
ben: do say("I see you!")
ada: event intruder
ada: do say("Who goes there?")
ada: believes .count(said(_), 3)
all: event intruder
quiet

wait 1min
ben: event intruder
ben: do say("Who goes there?")

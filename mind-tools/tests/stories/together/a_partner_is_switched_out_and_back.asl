joint chat(Friend) { role Me. role Friend : not shy. until bored. execute Me { true -> play(Friend). } execute Friend { true -> play(Me). } }
behavior toil { execute { true -> work(field). } switch_out { say(coming) } }

joint chat(Friend) { role Me. role Friend : not shy. until bored. execute Me { true -> play(Friend). } execute Friend { true -> play(Me). } }
+meet : .my_name(ann) <- !chat(bob); say(bye).
+meet <- !chat(ann); say(bye).

joint chat(Friend) { role Me. role Friend : not shy. until bored. execute Me { true -> play(Friend). } execute Friend { true -> play(Me). } }
@[priority(9)] +arrow <- dodge(arrow).

behavior live { inertia 0.5. execute { [score(S)] keen(S) -> !dine. [score(3)] true -> idle. } }
behavior dine { claims seat. until fed. execute { using(seat, S) -> sit(S). } }

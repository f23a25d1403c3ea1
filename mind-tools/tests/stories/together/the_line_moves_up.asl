behavior live { execute { place_in_queue(seat, N) -> circle(N). not fed -> !dine. true -> wander. } }
behavior dine { claims seat. until fed. execute { using(seat, S) -> sit(S). } }

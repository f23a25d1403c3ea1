behavior dine { claims seat. execute { using(seat, S) -> move_to(S); .done. } }

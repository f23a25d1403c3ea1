behavior dine { claims seat[5s]. execute { using(seat, S) -> sit(S). } }

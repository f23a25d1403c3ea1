behavior attack { claims token(turn). execute { true -> strike(orc). } }
behavior dine { claims seat. execute { using(seat, S) -> sit(S). } }
@[priority(9)] +arrow <- dodge(arrow).

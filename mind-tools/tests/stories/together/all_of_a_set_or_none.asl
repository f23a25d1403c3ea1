behavior forge { claims token(anvil) & token(hammer). execute { true -> work(iron). } }
behavior knock(T) { claims token(T). execute { true -> play(T). } }
behavior either { claims token(anvil) | token(bell). execute { using(token(T), _) -> play(T). } }

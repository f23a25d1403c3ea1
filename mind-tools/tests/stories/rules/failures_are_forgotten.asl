behavior work { execute { tree(T) -> chop(T). bush(B) -> trim(B). true -> wander. } }

behavior work { execute { [max(H)] tree(T, H) -> chop(T). } }

behavior work { execute { tree(T) -> chop(T). } }
behavior toil { persistent. execute { tree(T) -> chop(T). } }

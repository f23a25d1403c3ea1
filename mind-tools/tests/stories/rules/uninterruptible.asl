behavior work { execute { alarm -> dodge(it). [uninterruptible] tree(T) -> chop(T). true -> wander. } }

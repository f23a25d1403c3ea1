behavior work { execute { alarm -> dodge(it). [sticky] tree(T) -> move_to(T); chop(T). true -> wander. } }

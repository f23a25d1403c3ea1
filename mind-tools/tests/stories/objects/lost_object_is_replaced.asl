behavior cut { needs axe. execute { true -> move_to(oak); chop(oak). } }
